"""Run `paniclab` from a fresh clone: python scripts/run.py demo"""

import signal

# Setting up can be taken up again at any point, so Ctrl+C may end it with no traceback.
if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import python_with, run

if __name__ == "__main__":
    sys.exit(run([python_with(), "-m", "paniclab_vision", *sys.argv[1:]]))
