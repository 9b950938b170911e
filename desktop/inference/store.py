"""The models on this machine: which there are, which is in use, and getting more.

The window's process imports this module, so the network and model libraries are imported only
once a download starts.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from desktop import bundled
from desktop.errors import ShuwenError
from desktop.inference.catalog import DRIVERS, Driver, ModelSpec, Role, load_catalog
from desktop.inference.choices import Choices, editing_choices, read_choices
from desktop.inference.download.hubs import Hub
from desktop.inference.identify import identify
from desktop.inference.memory import fits
from desktop.inference.progress import HubUnreachable, ModelUnavailable, Progress, Reporter
from desktop.phrases import Phrase

__all__ = ["InstalledModel", "ModelStore", "ModelUnavailable", "Progress"]


@dataclass(frozen=True)
class InstalledModel:
    spec: ModelSpec
    path: Path


class ModelStore:
    """A folder of models. Only `get` and `get_best` touch the network."""

    def __init__(self, folder: Path, hub: Hub | None = None) -> None:
        """Without `hub`, downloads come from huggingface.co or HF_ENDPOINT."""
        self.folder = folder.absolute()
        self._hub = hub

    def installed(self, role: Role | None = None) -> list[InstalledModel]:
        choices = read_choices(self.folder)
        found: dict[str, InstalledModel] = {}
        for path, added_as in self._places(choices):
            # A file that is still being copied in, or is no model, is passed over; see `faults`.
            with suppress(ShuwenError):
                spec = identify(path, added_as)
                spec = replace(spec, driver=choices.drivers.get(spec.name, spec.driver))
                found.setdefault(spec.name, InstalledModel(spec, path))
        return sorted((m for m in found.values() if role in (None, m.spec.role)), key=_preference)

    def faults(self) -> list[str]:
        faults = []
        for path, added_as in self._places(read_choices(self.folder)):
            try:
                identify(path, added_as)
            except ShuwenError as error:
                faults.append(str(error))
        return faults

    def active(self, role: Role) -> InstalledModel | None:
        models = self.installed(role)
        chosen = read_choices(self.folder).active.get(role)
        return next((m for m in models if m.spec.name == chosen), models[0] if models else None)

    def use(self, name: str, driver: Driver | None = None) -> InstalledModel:
        """Makes a model the active one of its role. Without `driver`, it keeps the one it had."""
        spec = self._require(name).spec
        if driver is not None and (spec.role != "chat" or driver not in DRIVERS):
            raise ShuwenError("driver_needs_chat_model")
        with editing_choices(self.folder) as choices:
            choices.active[spec.role] = spec.name
            if driver:
                choices.drivers[spec.name] = driver
        return self._require(spec.name)

    def threshold(self, spec: ModelSpec) -> float | None:
        """Return the odds above which this chat model's answer is sure, or None to believe it."""
        return read_choices(self.folder).thresholds.get(spec.name, spec.threshold)

    def set_threshold(self, name: str, odds: float | None) -> None:
        with editing_choices(self.folder) as choices:
            choices.thresholds[name] = odds

    def add(self, path: Path, role: Role | None = None) -> InstalledModel:
        """Lists a model that the user has. It is not copied, and `use` makes it the active one."""
        # Not resolved: in a hub's cache, the name is a link to a file named by its hash.
        path = path.expanduser().absolute()
        if path.name == "..":
            path = path.resolve()
        spec = identify(path, role)
        with editing_choices(self.folder) as choices:
            choices.added.pop(str(path), None)  # Added again, it goes last.
            choices.added[str(path)] = spec.role
        return self._require(spec.name)

    def owns(self, model: InstalledModel) -> bool:
        return model.path.parent in (self.folder, bundled.MODELS)

    def delete(self, name: str) -> None:
        """A model that lies elsewhere is only taken off the list."""
        model = self._require(name)
        path = model.path
        try:
            if self.owns(model) and path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif self.owns(model):
                path.unlink()
        except OSError as error:
            raise ShuwenError("cannot_delete", name=path.name, cause=error.strerror) from error
        with editing_choices(self.folder) as choices:
            choices.added.pop(str(path), None)

    def candidates(self, role: Role, memory: int | None = None) -> list[ModelSpec]:
        """The recommended model, then those to fall back on.

        Those that are too large for `memory` bytes are left out, unless all are.
        """
        tiers = ("recommended", "fallback")
        offered = [spec for spec in load_catalog() if spec.role == role and spec.tier in tiers]
        if memory is None:
            return offered
        return [spec for spec in offered if fits(spec, memory)] or offered[1:] or offered

    def get(
        self, name: str, on_progress: Callable[[Progress], None], cancelled: Callable[[], bool]
    ) -> InstalledModel:
        """Downloads a model unless it is there. Raises ModelUnavailable or Cancelled."""
        if model := self._find(name):
            return model
        spec = _catalog_entry(name)
        from desktop.inference.download import install

        reporter = Reporter(spec.name, on_progress, cancelled)
        try:
            with install.exclusive(spec, self.folder, reporter):
                # The process that held the lock may have installed it meanwhile.
                if self._find(name) is None:
                    install.install(spec, self.folder, reporter, self._hub)
        except (ModelUnavailable, OSError) as error:
            kind = HubUnreachable if isinstance(error, HubUnreachable) else ModelUnavailable
            raise kind("not_fetched", name=spec.name, cause=error) from error
        except ShuwenError as error:
            raise ModelUnavailable("fetched_unusable", name=spec.name, fault=error) from error
        return self._require(name)

    def get_best(
        self,
        role: Role,
        on_progress: Callable[[Progress], None],
        cancelled: Callable[[], bool],
        on_unavailable: Callable[[str], None],
        memory: int | None = None,
    ) -> InstalledModel:
        """The active model, else the first candidate that can be had. A fallback is told of."""
        model = self.active(role)
        for spec in [] if model else self.candidates(role, memory):
            try:
                model = self.get(spec.name, on_progress, cancelled)
                break
            except ModelUnavailable as error:
                on_unavailable(str(error))
                if isinstance(error, HubUnreachable):
                    break
        if model is None:
            raise ModelUnavailable("none_fetched", role=role, folder=self.folder)
        if note := self.fallback_note(role, memory):
            on_unavailable(note)
        return model

    def fallback_note(self, role: Role, memory: int | None = None) -> str | None:
        """Offers the recommended model, while a fallback that the user did not choose is in use."""
        model, best = self.active(role), self.candidates(role, memory)[0]
        if model is None or model.spec.tier != "fallback" or self._find(best.name):
            return None
        if read_choices(self.folder).active.get(role) == model.spec.name:
            return None
        return Phrase("only_a_fallback", name=model.spec.name, better=best.name)

    def _places(self, choices: Choices) -> Iterator[tuple[Path, Role | None]]:
        """Return where models may be. Of two with one name, the first is the one listed."""
        for place, role in reversed([*choices.added.items()]):
            yield Path(place), role
        for folder in (self.folder, bundled.MODELS):
            with suppress(OSError):
                for path in sorted(folder.iterdir()):
                    is_model = path.suffix.lower() == ".gguf" or path.is_dir()
                    if is_model and not path.name.startswith("."):
                        yield path, None

    def _find(self, name: str) -> InstalledModel | None:
        return next((m for m in self.installed() if _is_called(m.spec, name)), None)

    def _require(self, name: str) -> InstalledModel:
        if model := self._find(name):
            return model
        names = ", ".join(model.spec.name for model in self.installed()) or Phrase("no_models")
        raise ShuwenError("model_not_installed", name=name, names=names)


def _is_called(spec: ModelSpec, name: str) -> bool:
    return name.casefold() in {n.casefold() for n in (spec.name, spec.file, spec.repo) if n}


def _catalog_entry(name: str) -> ModelSpec:
    for spec in load_catalog():
        if _is_called(spec, name):
            return spec
    names = ", ".join(spec.name for spec in load_catalog())
    raise ModelUnavailable("not_in_catalog", name=name, names=names)


def _preference(model: InstalledModel) -> tuple[int, int]:
    """The catalog's order, then the user's own from the largest down, then those for tests."""
    if model.spec.tier == "own":
        return 1, -model.spec.size
    position = [spec.name for spec in load_catalog()].index(model.spec.name)
    return 2 if model.spec.tier == "test" else 0, position
