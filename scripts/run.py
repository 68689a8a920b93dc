"""Run `paniclab` from a fresh clone: python scripts/run.py demo"""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import python_with, run

if __name__ == "__main__":
    sys.exit(run([python_with(), "-m", "paniclab_vision", *sys.argv[1:]]))
