"""Installs the packages, as many as can be had, and remembers what was done."""

import hashlib
import json
import os
import re
import time
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from launcher import LOCK, PYTHON, ROOT, STAMP, VENV, SetupError, environment, say, succeeds
from launcher import machine as probe
from launcher.plan import (
    AMX_FLAGS,
    LLAMA,
    NEED_TORCH,
    SPARE,
    TORCH,
    Machine,
    Way,
    advice,
    llama_ways,
    require_supported,
    torch_ways,
)
from launcher.progress import watched_folder

_RETRY_SECONDS = 24 * 3600
_DOWNLOAD_BYTES = 530_000_000
"""All but torch and llama.cpp, as measured for Linux."""


def set_up(dev: bool, anew: bool = False) -> list[str]:
    """Returns the packages that Shuwen has to start without."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted: dict[str, Any] = {
        "dependencies": project["dependencies"],
        "lock": hashlib.sha256(LOCK.read_bytes()).hexdigest(),
    }
    if dev:
        wanted["dev"] = project["optional-dependencies"]["dev"]
    if probe.needs_amx_flags():
        wanted["llama.cpp"] = AMX_FLAGS
    if probe.lacks_visual_cpp():
        say(
            "The models need Microsoft's Visual C++ runtime, which this computer lacks. "
            "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        )
    environment.point_at_this_checkout()
    if anew or not _holds(_stamp(), wanted) or _is_due(_stamp(), dev):
        with environment.only_installer():
            stamp = _stamp()
            if anew or not _holds(stamp, wanted):
                _install(wanted, stamp)
            elif _is_due(stamp, dev):
                say(f"Trying again to install {', '.join(stamp['missing'])}.")
                _complete(stamp, _machine(wanted, stamp), only=stamp["missing"])
    missing: list[str] = _stamp().get("missing", [])
    if missing and dev:
        raise SetupError(f"The tests need {', '.join(missing)}, which could not be installed.")
    if missing:
        say(
            f"Shuwen starts without {', '.join(missing)}, and so without "
            f"{' or '.join(dict.fromkeys(SPARE[name] for name in missing))}. "
            "It tries again in a day, or at once with: python run.py setup"
        )
    return missing


def _stamp() -> dict[str, Any]:
    try:
        return dict(json.loads(STAMP.read_bytes())) if environment.is_there() else {}
    except (OSError, ValueError, TypeError):
        return {}


def _holds(stamp: dict[str, Any], wanted: dict[str, Any]) -> bool:
    return all(stamp.get(group) == pins for group, pins in wanted.items())


def _is_due(stamp: dict[str, Any], dev: bool) -> bool:
    return bool(stamp.get("missing")) and (dev or abs(time.time() - stamp["at"]) > _RETRY_SECONDS)


def _machine(wanted: dict[str, Any], stamp: dict[str, Any]) -> Machine:
    has_flags = stamp.get("llama.cpp") == AMX_FLAGS and LLAMA not in stamp.get("missing", [])
    cache = probe.amx_cache() if "llama.cpp" in wanted and not has_flags else ""
    return replace(probe.this_machine(), own_sources=probe.has_own_sources(), amx_cache=cache)


def _install(wanted: dict[str, Any], stamp: dict[str, Any]) -> None:
    require_supported(probe.this_machine(), VENV)
    STAMP.unlink(missing_ok=True)
    say("[1/4] Shuwen itself. A first start downloads about 0.7 GB; later ones skip all this.")
    environment.make()
    if not _pip("--no-deps", "-e", "."):
        raise SetupError(
            "pip could not install Shuwen; its reason is above. Start again to resume, "
            "or see docs/install.md."
        )
    environment.point_at_this_checkout()
    _complete(wanted, _machine(wanted, stamp))


def _complete(wanted: dict[str, Any], machine: Machine, only: Sequence[str] = ()) -> None:
    listed = [*wanted["dependencies"], *wanted.get("dev", [])]
    named = {re.split(r"[^\w.-]", requirement)[0]: requirement for requirement in listed}
    left = {name: pin for name, pin in named.items() if not only or name in only}
    llama, missing = left.pop(LLAMA, None), []
    if torch := left.get(TORCH):
        say("[2/4] PyTorch, 0.2 GB.")
        ways = torch_ways(machine, torch, "dev" in wanted)
        if not (environment.has(torch) or any(map(_take, ways))):
            say(advice(machine, TORCH))
            missing += [name for name in NEED_TORCH if left.pop(name, None)]
    if left:
        say("[3/4] The other packages. Unpacking them afterwards takes a minute or two.")
        missing += _install_all(left)
    if needed := [name for name in missing if name not in SPARE]:
        raise SetupError(
            f"pip could not install {', '.join(needed)}; its reason is above. The rest is "
            "installed. Start again to resume, or see docs/install.md."
        )
    if llama:
        say("[4/4] llama.cpp, which runs the chat model.")
        if not _install_llama(machine, llama):
            say(advice(machine, LLAMA))
            missing.append(LLAMA)
    STAMP.write_text(json.dumps(wanted | {"missing": missing, "at": time.time()}), "utf-8")


def _install_all(requirements: dict[str, str]) -> list[str]:
    """Returns the names of those that could not be had."""
    if environment.has("numpy"):
        is_done = _pip(*requirements.values())
    else:
        with watched_folder(_DOWNLOAD_BYTES) as folder:
            env = os.environ | {"TMPDIR": folder}
            is_done = _pip("--progress-bar", "off", *requirements.values(), env=env)
    if is_done:
        return []
    say("Installing them one at a time, so that one cannot stop the rest.")
    return [name for name, pin in requirements.items() if not _pip("--retries", "1", pin)]


def _install_llama(machine: Machine, requirement: str) -> bool:
    if environment.has(requirement) and not machine.amx_cache and _llama_runs(requirement):
        return True
    return any(_take(way) and _llama_runs(requirement) for way in llama_ways(machine, requirement))


def _llama_runs(requirement: str) -> bool:
    """One that does not is taken out, so that Shuwen says so rather than crash."""
    if _pip("--quiet", requirement):
        # Without the runtime no build loads, and this one may be sound.
        if probe.lacks_visual_cpp() or succeeds(PYTHON, "-m", "desktop.inference.local.trial"):
            return True
        say("This llama.cpp does not run here. It may have been built for another processor.")
    succeeds(PYTHON, "-m", "pip", "uninstall", "--quiet", "--yes", LLAMA)
    return False


def _take(way: Way) -> bool:
    say(way.told)
    # Without --no-deps, a maker's index could also supply packages that are not its own.
    return _pip("--no-deps", *way.arguments)


def _pip(*arguments: str, env: dict[str, str] | None = None) -> bool:
    # Until the last step, pip would report as an error all that Shuwen still lacks.
    options = ("--constraint", LOCK.name, "--no-warn-conflicts")
    return succeeds(PYTHON, "-m", "pip", "install", *options, *arguments, env=env)
