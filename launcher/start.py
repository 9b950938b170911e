"""Changes to a Python that works, sets Shuwen up, and hands over to it."""

import os
import signal
import subprocess
import sys

from launcher import PYTHON, ROOT, SetupError, pythons, say

_PYTEST = ["pytest", "--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]


def main(arguments: "list[str]") -> int:
    """Returns only after `setup`, or if the set-up fails."""
    verb = arguments[0] if arguments else ""
    try:
        if not pythons.suits():
            return _hand_over([*pythons.another(), str(ROOT / "run.py"), *arguments])
        from launcher.install import set_up

        missing = set_up(dev=verb == "test", anew=verb == "setup")
        if verb == "setup":
            say("The rest is installed." if missing else "Shuwen is installed.")
            return int(bool(missing))
        if verb == "test":
            os.chdir(ROOT)
        module = [*_PYTEST, *arguments[1:]] if verb == "test" else ["desktop", *arguments]
        # -P: a stray numpy.py in the caller's folder must not be imported.
        return _hand_over([str(PYTHON), "-P", "-m", *module])
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(f"Shuwen could not be set up: {error}")
    except KeyboardInterrupt:
        say("Set-up was interrupted. Start again to resume it.")
        return 130
    return 1


def _hand_over(command: "list[str]") -> int:
    if sys.platform == "win32":
        # exec would return to the prompt at once. Ctrl+C reaches the child, which decides.
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.call(command)
    return os.execvp(command[0], command)
