"""Loads and uses each native library in a child process, where a crash can be seen and named."""

import signal
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from desktop.app.system import machine
from desktop.phrases import Phrase

TRIALS = {
    "llama.cpp": "from desktop.inference.local import trial; trial.main()",
    "torch": "import torch; torch.ones(64, 64) @ torch.ones(64, 64)",
    "LanceDB": "import lancedb; table = lancedb.connect('memory://').create_table"
    "('trial', [{'vector': [1.0] * 64}]); table.search([1.0] * 64).to_list()",
    "Qt": "from PySide6.QtWidgets import QApplication; QApplication([])",
}
_WINDOWS_ILLEGAL_INSTRUCTION = 0xC000001D
_SECONDS = 300
_QUOTED = 200


def faults(names: Iterable[str]) -> dict[str, str | None]:
    """Say for each library why it does not work, with the remedy."""
    names = [name for name in names if name in TRIALS]
    with ThreadPoolExecutor() as pool:
        return dict(zip(names, pool.map(_fault, names), strict=True))


def _fault(name: str) -> str | None:
    command = [sys.executable, "-P", "-X", "utf8", "-c", TRIALS[name]]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        return Phrase("native_broken", name=name, cause=Phrase("native_hangs"))
    if not done.returncode:
        return None
    said = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2].strip()
    if said.startswith("ModuleNotFoundError"):
        return Phrase("package_missing", name=name)
    # On Windows, ctypes turns the crash into an OSError that gives its number.
    is_illegal = done.returncode in (-signal.SIGILL, _WINDOWS_ILLEGAL_INSTRUCTION)
    if is_illegal or hex(_WINDOWS_ILLEGAL_INSTRUCTION) in said:
        other = Phrase("for_other_processor", name=name)
        return Phrase("llama_cpp_for_other_processor") if name == "llama.cpp" else other
    broken = Phrase("native_broken", name=name, cause=said[:_QUOTED] or done.returncode)
    return machine.runtime_fault() or broken
