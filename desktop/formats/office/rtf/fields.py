"""What a field shows that RTF stores with no result: a symbol, a tick box or a drop-down list."""

from dataclasses import dataclass, field

from desktop.formats.core.symbols import TICKED, UNTICKED, field_symbol

_TICK_BOX, _LIST = 1, 2
_AS_DEFAULT = 25


@dataclass
class Field:
    """`settings` has the numbers of the control words that begin with ff."""

    settings: dict[str, int] = field(default_factory=dict)
    entries: list[str] = field(default_factory=list)

    def shown(self, instruction: str) -> str:
        kind, result = self.settings.get("fftype"), self.settings.get("ffres", _AS_DEFAULT)
        result = self.settings.get("ffdefres", 0) if result == _AS_DEFAULT else result
        if kind == _TICK_BOX:
            return TICKED if result else UNTICKED
        if kind == _LIST:
            return "".join(self.entries[result : result + 1])
        return field_symbol(instruction)
