"""Prints the library's reference page."""

import sys

from roundlog.reference.page import page

if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
