"""Runs the Python tests of one folder, and prints one line for them.

    tests/run.py FOLDER LABEL [PATTERN]

A skipped test is named with its reason. With PPE_NO_SKIPS=1, as in CI, it fails the run.
"""

import os
import sys
import unittest


class Result(unittest.TestResult):
    passed = 0

    def addSuccess(self, test):
        self.passed += 1


def main(folder, label, pattern="test_*.py"):
    result = Result()
    unittest.defaultTestLoader.discover(folder, pattern).run(result)
    problems = result.failures + result.errors
    for test, trace in problems:
        print(f"FAIL {test}\n{trace}")
    for test, reason in result.skipped:
        print(f"skipped {test}: {reason}")
    print(f"{label}: {result.passed} passed, {len(problems)} failed, {len(result.skipped)} skipped")
    return bool(
        problems or not result.passed or (result.skipped and os.environ.get("PPE_NO_SKIPS"))
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
