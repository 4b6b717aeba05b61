"""Writes the patch series that links the library into a kernel tree's perf."""
