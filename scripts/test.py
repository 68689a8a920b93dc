"""Run the tests from a fresh clone: python scripts/test.py [pytest's options]"""

import os
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import ROOT, python_with, run

if __name__ == "__main__":
    os.chdir(ROOT)
    sys.exit(run([python_with("test"), "-m", "pytest", *sys.argv[1:]]))
