"""Which of the models are in use."""

from dataclasses import replace

from desktop import paths
from desktop.app.library.library import Library
from desktop.app.models.server_choice import save_server, server_in_use, stop_using_server
from desktop.app.system import machine
from desktop.app.system.settings import Settings
from desktop.inference.catalog import ROLES, Driver, ModelSpec, Role
from desktop.inference.store import InstalledModel, ModelStore

EMBEDDER_KEY = "embedder"
PRECISION_KEY = "embedder_precision"
"""In which the latest vectors were computed. int8 is used only where it agrees with floats."""


def model_store() -> ModelStore:
    return ModelStore(paths.models_folder(), Settings.load().hub)


def needed_roles() -> list[Role]:
    """Those that a model on this computer has to fill."""
    return [role for role in ROLES if role != "chat" or not server_in_use()]


def use_model(store: ModelStore, name: str, driver: Driver | None = None) -> ModelSpec:
    """Choosing a chat model on this computer turns the server off."""
    if (server := server_in_use()) and name == server.spec.name:
        save_server(server := replace(server, driver=driver or server.driver))
        return server.spec
    spec = store.use(name, driver).spec
    if spec.role == "chat":
        stop_using_server()
    return spec


def embedder_for(library: Library, store: ModelStore) -> InstalledModel | None:
    """The model that made the library's vectors. Choosing another never re-indexes unasked."""
    if machine.processor_fault():
        return None
    stamp = library.db.meta(EMBEDDER_KEY)
    if not stamp:
        return store.active("embed")
    return next((model for model in store.installed("embed") if model.spec.name == stamp), None)


def missing_embedder(library: Library) -> str:
    """Why `embedder_for` found none, with the fix."""
    if fault := machine.processor_fault():
        return fault
    if stamp := library.db.meta(EMBEDDER_KEY):
        return (
            f"The library's vectors were made by {stamp}, which is not installed. Run "
            f"`shuwen models get {stamp}`, or `shuwen index --rebuild` to use another model."
        )
    return "No embedding model is installed. Run `shuwen models get`, then `shuwen index`."
