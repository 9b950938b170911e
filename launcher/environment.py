"""The Python environment in .venv: making it, and mending what an earlier start left."""

import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from launcher import PYTHON, ROOT, VENV, SetupError, base_python, output, pythons, say, succeeds


def is_there() -> bool:
    """The Python that it was made from may have been removed since."""
    settings = VENV / "pyvenv.cfg"
    if not (settings.exists() and PYTHON.exists() and Path(base_python()).exists()):
        return False
    return not _is_hidden(settings)


def has(requirement: str) -> bool:
    name, _, version = requirement.partition("==")
    wanted = rf"{name.replace('-', '_')}-{re.escape(version) or '.*'}(\+.*)?\.dist-info"
    return any(re.fullmatch(wanted, found.name) for found in _in_site_packages("*.dist-info"))


def make() -> None:
    """Unless it is whole, and made from a Python that suits."""
    # venv copies the activation scripts last, so they show that it was not interrupted.
    is_whole = is_there() and PYTHON.with_name("activate").exists()
    if is_whole and pythons.works(PYTHON) and output(PYTHON, "-m", "pip", "--version"):
        _forget_half_installed()
        return
    say(f"Making a Python environment in {VENV}.")
    folder = _outside_icloud() if sys.platform == "darwin" else VENV
    if not succeeds(sys.executable, "-m", "venv", "--clear", folder):
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise SetupError(
            f"Python could not make {VENV}. Check that the folder can be written to. If the venv "
            f"module is missing, on Debian or Ubuntu run: sudo apt install python{version}-venv"
        )


def _outside_icloud() -> Path:
    """Makes .venv a link to a folder that iCloud neither uploads nor hides.

    In Desktop and Documents, it flags every file in a dot folder as hidden. Python then skips the
    .pth files, and Qt its plugins.
    """
    if VENV.is_symlink():
        VENV.unlink()
    shutil.rmtree(VENV, ignore_errors=True)
    VENV.symlink_to(name := "venv.nosync")
    return VENV.with_name(name)


def _is_hidden(path: Path) -> bool:
    return bool(getattr(path.stat(), "st_flags", 0) & stat.UF_HIDDEN)


def _in_site_packages(pattern: str) -> list[Path]:
    folder = "Lib/site-packages" if sys.platform == "win32" else "lib/python*/site-packages"
    return list(VENV.glob(f"{folder}/{pattern}"))


def _forget_half_installed() -> None:
    """pip takes a package with metadata for whole, but writes INSTALLER only after its files."""
    for metadata in _in_site_packages("*.dist-info"):
        if not (metadata / "INSTALLER").exists():
            shutil.rmtree(metadata)


def point_at_this_checkout() -> None:
    """Makes the editable install's path to the checkout relative.

    The checkout can then be moved without pip. It also keeps a Chinese folder name out of a file
    that Python 3.11 reads in the locale's encoding, though it was written as UTF-8.
    """
    for link in _in_site_packages("*shuwen.pth"):
        relative = os.path.relpath(ROOT, link.parent).encode()
        if link.read_bytes() != relative:
            link.write_bytes(relative)


@contextmanager
def only_installer() -> Iterator[None]:
    """Makes a second start wait. The lock is on run.py, since .venv may be made anew."""
    with (ROOT / "run.py").open("rb") as file:
        if not try_lock(file.fileno()):
            say("Waiting for another start of Shuwen to finish installing.")
            while not try_lock(file.fileno()):
                time.sleep(0.5)
        yield


def try_lock(descriptor: int) -> bool:
    # A file system that has no locks raises something else, and must not stop the install.
    with suppress(OSError):
        try:
            if sys.platform == "win32":
                import msvcrt

                # Far past the end, because nobody else can read a locked byte.
                os.lseek(descriptor, 1 << 30, os.SEEK_SET)
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
    return True
