"""Write the web app from a fresh clone: python scripts/build_app.py DIR"""

import os
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import ROOT, python_with, run

if __name__ == "__main__":
    words = [
        word if word.startswith("-") or "://" in word else os.path.abspath(word)
        for word in sys.argv[1:]
    ]
    os.chdir(ROOT)
    sys.exit(run([python_with(), "-m", "scripts.web_app", *words]))
