"""The files that sit beside the package in a checkout, and inside it once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

APP_SCRIPT = _HOME / "app.py"
SAMPLE_GRAPHS = _HOME / "sample_graphs"
