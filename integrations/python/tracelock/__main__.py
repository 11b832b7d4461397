"""`python -m tracelock` is the `tracelock` program."""

import sys

from tracelock._binary import become

if __name__ == "__main__":
    become(sys.argv[1:])
