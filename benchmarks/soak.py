"""Memory over many scripted answers, while books are added and removed.

python -m benchmarks.soak [QUESTIONS]
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.soak import Soak

_REPORTS = 8


def model_worker_bytes() -> int:
    """It is the largest child. Those that import books come and go."""
    sizes = [0]
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            sizes.append(child.memory_info().rss)
    return max(sizes)


def main(questions: int) -> None:
    with TemporaryDirectory() as folder:
        os.environ["SHUWEN_HOME"] = os.environ["SHUWEN_MODELS"] = folder
        soak = Soak(Path(folder))
        print("questions  service MB  model worker MB")
        for done in soak.run(questions):
            if done % max(1, questions // _REPORTS) == 0:
                own = psutil.Process().memory_info().rss
                print(f"{done:>9}  {own / 1e6:>10.0f}  {model_worker_bytes() / 1e6:>15.0f}")
        print(", ".join(f"{count} {what}" for what, count in soak.tally.items()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
