"""The user's settings, from settings.json in the data folder."""

import logging
import os
from dataclasses import dataclass
from typing import Annotated

import psutil
from pydantic import Field, TypeAdapter, ValidationError

from desktop import paths
from desktop.agent.options import AskOptions

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    budget: Annotated[int, Field(ge=1, le=50)] = AskOptions.budget
    seconds: Annotated[float, Field(gt=0)] = AskOptions.seconds
    context: Annotated[int, Field(ge=2048)] | None = None
    """In tokens. None takes the catalog's figure for the model."""
    threads: Annotated[int, Field(ge=1, le=256)] | None = None
    gpu: bool = True
    embed_on_battery: bool = False
    instructions: Annotated[str, Field(max_length=600)] = ""

    @classmethod
    def load(cls) -> "Settings":
        """A damaged file is reported and left alone, and the defaults are used."""
        path = paths.data_folder() / "settings.json"
        try:
            return TypeAdapter(cls).validate_json(path.read_text("utf-8-sig"))
        except FileNotFoundError:
            pass
        except ValidationError as error:
            fault = error.errors()[0]
            _log.warning(
                "%s is ignored: %s %s", path, "".join(map(str, fault["loc"])), fault["msg"]
            )
        except (OSError, UnicodeError) as error:
            _log.warning("%s is ignored: %s", path, error)
        return cls()

    @property
    def ask_options(self) -> AskOptions:
        return AskOptions(budget=self.budget, seconds=self.seconds, instructions=self.instructions)

    @property
    def thread_count(self) -> int:
        """By default one for each real core that this process may use."""
        allowed = getattr(os, "sched_getaffinity", None)
        cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
        return self.threads or (min(cores, len(allowed(0))) if allowed else cores)
