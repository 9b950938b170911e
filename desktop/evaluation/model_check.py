"""How a model did with each driver on the bundled questions, and which driver that picks."""

from dataclasses import dataclass, replace

from desktop import bundled
from desktop.evaluation.figures import Outcome
from desktop.inference.catalog import DRIVERS, Driver

CHECK_QUESTIONS = bundled.RESOURCES / "evaluation" / "check.jsonl"
"""Model-labelled, about the bundled guide."""


@dataclass(frozen=True)
class Tally:
    driver: Driver
    asked: int = 0
    right: int = 0
    complete: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class ModelCheck:
    model: str
    total: int
    skipped: tuple[str, ...]
    """The languages that the model lacks."""
    tallies: tuple[Tally, ...] = tuple(map(Tally, DRIVERS))

    @property
    def done(self) -> int:
        return sum(tally.asked for tally in self.tallies)

    @property
    def best(self) -> Driver | None:
        """None until the end, and for a model that got nothing right."""
        best = max(self.tallies, key=lambda tally: (tally.right, tally.complete, -tally.seconds))
        return best.driver if best.right and self.done == self.total else None

    def counting(self, driver: Driver, outcome: Outcome) -> "ModelCheck":
        def added(tally: Tally) -> Tally:
            return Tally(
                driver,
                tally.asked + 1,
                tally.right + bool(outcome.amount("right")),
                tally.complete + bool(outcome.amount("complete")),
                tally.seconds + (outcome.amount("seconds") or 0),
            )

        tallies = tuple(added(each) if each.driver == driver else each for each in self.tallies)
        return replace(self, tallies=tallies)
