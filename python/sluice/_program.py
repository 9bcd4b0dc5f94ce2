"""The command `sluice` of a wheel, whose programs lie within the package."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that.
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "sluice"), sys.argv)
