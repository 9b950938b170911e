"""How long the latest answers took on this computer, from which the next one is estimated."""

import json
from dataclasses import dataclass
from statistics import median

from desktop.agent.options import Flow
from desktop.ui.bridge import Bridge

_KEPT = 5
_LEAST_LOADING = 2
"""If the first round began within so many seconds, the models were already loaded."""


@dataclass(frozen=True)
class Wait:
    loading: float
    answering: float


class Waits:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge

    def usual(self, flow: Flow) -> Wait | None:
        answers, loadings = self._latest(flow), self._latest("loading")
        return Wait(median(loadings or [0]), median(answers)) if answers else None

    def record(self, flow: Flow, wait: Wait) -> None:
        self._keep(flow, wait.answering)
        if wait.loading >= _LEAST_LOADING:
            self._keep("loading", wait.loading)

    def _key(self, kind: str) -> str:
        chat = self._bridge.models.active("chat")
        return f"waits/{chat.name if chat else ''}/{kind}"

    def _latest(self, kind: str) -> list[float]:
        try:
            return [*map(float, json.loads(self._bridge.recalled(self._key(kind))))]
        except (ValueError, TypeError):
            return []

    def _keep(self, kind: str, seconds: float) -> None:
        latest = [*self._latest(kind), round(seconds, 1)][-_KEPT:]
        self._bridge.memory.setValue(self._key(kind), json.dumps(latest))
