"""Which of the installed models a library uses."""

from desktop import paths
from desktop.app.library import Library
from desktop.app.settings import Settings
from desktop.inference.store import InstalledModel, ModelStore

EMBEDDER_KEY = "embedder"
PRECISION_KEY = "embedder_precision"
"""In which the latest vectors were computed. int8 is used only where it agrees with floats."""


def model_store() -> ModelStore:
    return ModelStore(paths.models_folder(), Settings.load().hub)


def embedder_for(library: Library, store: ModelStore) -> InstalledModel | None:
    """The model that made the library's vectors. Choosing another never re-indexes unasked."""
    stamp = library.db.meta(EMBEDDER_KEY)
    if not stamp:
        return store.active("embed")
    return next((model for model in store.installed("embed") if model.spec.name == stamp), None)


def missing_embedder(library: Library) -> str:
    """Why `embedder_for` found none, with the fix."""
    if stamp := library.db.meta(EMBEDDER_KEY):
        return (
            f"The library's vectors were made by {stamp}, which is not installed. Run "
            f"`shuwen models get {stamp}`, or `shuwen index --rebuild` to use another model."
        )
    return "No embedding model is installed. Run `shuwen models get`, then `shuwen index`."
