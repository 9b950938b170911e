"""What to ask of pip on a given machine. It looks at nothing but its arguments."""

from dataclasses import dataclass
from pathlib import PurePath

from launcher import SetupError

TORCH, LLAMA = "torch", "llama-cpp-python"
TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
LLAMA_INDEX = "https://abetlen.github.io/llama-cpp-python/whl"
# GCC's _tile_loadconfig declares that it reads 8 of its 64 bytes, so the stores to the rest are
# optimised away, and llama.cpp dies at its first prompt on a processor with AMX.
AMX_FLAGS = "-fno-tree-dse -fno-dse"
GET_COMPILER = {
    "win32": 'install Visual Studio Build Tools with "Desktop development with C++"',
    "darwin": "run: xcode-select --install",
    "linux": "install g++ (Debian, Ubuntu: sudo apt install build-essential)",
}
SPARE = {
    LLAMA: "chat models on this computer",
    **dict.fromkeys((TORCH, "sentence-transformers", "transformers"), "search by meaning"),
    **dict.fromkeys(("lancedb", "pyarrow"), "search by meaning"),
    **dict.fromkeys(("rapidocr", "onnxruntime"), "reading scans"),
    "mcp": "the mcp command",
    "pywin32": "the Start menu's shortcut",
}
"""The packages that Shuwen starts without, and what each is for."""
NEED_TORCH = (TORCH, "sentence-transformers")
_COMPILING = "Compiling llama.cpp, which takes some minutes unless pip has done it before."
_LONGEST_PATH = 259
_LONGEST_INSTALLED = len("\\Lib\\site-packages\\") + 171
"""A licence among torch's files, from the environment's folder."""


@dataclass(frozen=True)
class Machine:
    system: str
    processor: str
    macos: int = 0
    compiler: bool = False
    nvidia: bool = False
    long_paths: bool = True
    own_sources: bool = False
    """pip has been given an index or a folder of wheels."""
    amx_cache: str = ""
    """Where to keep a llama.cpp built with AMX_FLAGS, if one has yet to be installed."""


@dataclass(frozen=True)
class Way:
    """This is one `pip install` that may get a package, without what the package needs in turn."""

    told: str
    arguments: tuple[str, ...]


def require_supported(machine: Machine, environment: PurePath) -> None:
    """Refuses what cannot end well, before anything is downloaded."""
    if machine.system not in GET_COMPILER or machine.processor not in ("x86_64", "arm64"):
        raise SetupError("Shuwen needs a 64-bit Python on Windows, macOS or Linux (x64 or Arm).")
    if (machine.system, machine.processor) == ("darwin", "x86_64"):
        raise SetupError(
            "Shuwen needs PyTorch, which is no longer made for Intel Macs. If this Mac has Apple "
            "silicon, this Python is an Intel build: install one from python.org and start again."
        )
    if machine.system == "darwin" and machine.macos < 14:
        raise SetupError("Shuwen needs PyTorch, which needs macOS 14 or newer. Update macOS.")
    excess = len(str(environment)) + _LONGEST_INSTALLED - _LONGEST_PATH
    if excess > 0 and not machine.long_paths:
        raise SetupError(
            f"The path of {environment.parent} is {excess} characters too long: PyTorch's files "
            "would pass Windows' limit of 260. Move the folder to a short path, such as "
            "C:\\Shuwen, or turn on Windows' long paths, and start again."
        )


def torch_ways(machine: Machine, requirement: str, dev: bool = False) -> list[Way]:
    """Only on Linux is the usual build the CUDA one, of several gigabytes."""
    usual = Way("Getting PyTorch from pip's usual sources.", (requirement,))
    makers = Way(f"Getting PyTorch from {TORCH_INDEX}.", _wheel_from(TORCH_INDEX, requirement))
    if machine.system != "linux":
        return [usual, makers]
    own = Way("Looking for the CPU build in pip's own sources.", (f"{requirement}+cpu",))
    return (
        ([own] if machine.own_sources else [])
        + [makers]
        + ([usual] if machine.nvidia or dev else [])
    )


def llama_ways(machine: Machine, requirement: str) -> list[Way]:
    if machine.amx_cache:
        # pip's usual cache may hold a build without the flags, and so may the environment.
        flags = ("--config-settings", f"cmake.define.CMAKE_CXX_FLAGS={AMX_FLAGS}")
        anew = ("--force-reinstall", "--cache-dir", machine.amx_cache)
        told = f"This processor has AMX, for which GCC needs flags of its own. {_COMPILING}"
        return [Way(told, (*anew, *flags, requirement))]
    index = f"{LLAMA_INDEX}/{'metal' if machine.system == 'darwin' else 'cpu'}"
    prebuilt = [Way(f"Getting a prebuilt llama.cpp from {index}.", _wheel_from(index, requirement))]
    compiled = [Way(_COMPILING, (requirement,))] if machine.compiler else []
    # Who uses a mirror often cannot reach GitHub, where the prebuilt one lies.
    return compiled + prebuilt if machine.own_sources else prebuilt + compiled


def advice(machine: Machine, package: str) -> str:
    if package == LLAMA and not machine.compiler:
        return (
            "There is no C++ compiler to build llama.cpp with. A server such as Ollama can answer "
            f"in its place. Or, to have it built, {GET_COMPILER[machine.system]}"
        )
    if package == TORCH and machine.system == "linux":
        return (
            "PyTorch's usual build brings gigabytes of GPU libraries, and was left out. "
            "docs/install.md says how to take it anyway."
        )
    return f"{package} could not be installed; pip's reason is above."


def _wheel_from(index: str, requirement: str) -> tuple[str, ...]:
    patience = ("--retries", "2", "--timeout", "30")
    return ("--only-binary", ":all:", *patience, "--index-url", index, requirement)
