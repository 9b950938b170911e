"""Where the files that ship with Shuwen are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
MODELS = _ROOT / "models"
GUIDE = (RESOURCES / "guide" / "shuwen-guide.md", RESOURCES / "guide" / "shuwen-guide-zh.md")
