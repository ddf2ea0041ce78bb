"""The warpgauge command."""

import os
import signal
import sys

from warpgauge import program


def main() -> None:
    # Python ignores this signal, and a program that it becomes would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program(), ["warpgauge", *sys.argv[1:]])


if __name__ == "__main__":
    main()
