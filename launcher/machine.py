"""Finds out what kind of machine this is."""

import ctypes
import os
import platform
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from launcher import PYTHON, VENV, output
from launcher.plan import Machine


def miscompiles_amx(cpu_info: str, compiler_version: str) -> bool:
    return "amx_tile" in cpu_info.split() and "Free Software Foundation" in compiler_version


def needs_amx_flags() -> bool:
    try:
        cpu_info = Path("/proc/cpuinfo").read_text("utf-8")
    except OSError:
        return False
    compiler = os.environ.get("CXX", "c++")
    return "amx" in cpu_info and miscompiles_amx(cpu_info, output(compiler, "--version"))


def names_sources(pip_config: str) -> bool:
    setting = r"^(global|install|:env:)\.(index-url|extra-index-url|find-links)='[^']"
    return re.search(setting, pip_config, re.MULTILINE) is not None


def this_machine() -> Machine:
    # On Windows, platform.machine() names the computer's processor even in an emulated Python.
    windows = sys.platform == "win32"
    built_for = sysconfig.get_platform().removeprefix("win-") if windows else platform.machine()
    processor = {"amd64": "x86_64", "aarch64": "arm64"}.get(built_for, built_for)
    macos = int(platform.mac_ver()[0].partition(".")[0] or 0)
    nvidia = Path("/proc/driver/nvidia").exists() or bool(shutil.which("nvidia-smi"))
    return Machine(sys.platform, processor, macos, _has_compiler(), nvidia, _has_long_paths())


def _has_compiler() -> bool:
    if sys.platform == "win32":
        installer = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio")
        tools = "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"
        query = ("-products", "*", "-requires", tools, "-property", "installationPath")
        found = output(installer / "Installer" / "vswhere.exe", *query)
    elif sys.platform == "darwin":
        # /usr/bin/c++ is always there, if only to offer the download of the real one.
        found = output("xcode-select", "-p")
    else:
        found = shutil.which("c++") or shutil.which("g++") or shutil.which("clang++") or ""
    return bool(found)


def has_own_sources() -> bool:
    if os.environ.get("SHUWEN_PREBUILT") == "1":
        return False
    return names_sources(output(PYTHON, "-m", "pip", "config", "list"))


def amx_cache() -> str:
    return str(Path(output(PYTHON, "-m", "pip", "cache", "dir") or VENV, "shuwen-amx"))


def lacks_visual_cpp() -> bool:
    """torch and llama.cpp need these, and neither Windows nor Python brings them."""
    try:
        for library in ("msvcp140.dll", "vcomp140.dll") if sys.platform == "win32" else ():
            ctypes.CDLL(library)
    except OSError:
        return True
    return False


def _has_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        settings = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, settings) as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True
