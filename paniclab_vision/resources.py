"""Where the models and the calibration files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; in a checkout they lie beside it.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
MODELS = _ROOT / "models"
CALIBRATION = _ROOT / "calibration"
THRESHOLDS = CALIBRATION / "thresholds.json"
PAGE = _PACKAGE / "page"
DEMO_PICTURE = _PACKAGE / "demo.jpg"
