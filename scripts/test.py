"""Run the tests from a fresh clone, on up to four cores: python scripts/test.py [pytest's options].

`--quick` runs those that need no browser, video or large set of pictures, in under a minute.
"""

import os
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import ROOT, python_with, run

# Each worker may start a browser, which needs about a gigabyte.
_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup")

if __name__ == "__main__":
    os.chdir(ROOT)
    sys.exit(run([python_with("test"), "-m", "pytest", *_PARALLEL, *sys.argv[1:]]))
