"""Reads vendor event JSON and writes the event table."""
