"""Writes what the formulas and the form fields of an OpenDocument text show into their places."""

from collections.abc import Callable

from desktop.formats.core.formulas import mathml
from desktop.formats.core.markup import Element, attribute, children, empty, find_all, local_name
from desktop.formats.core.symbols import TICKED, UNTICKED


def write_objects(body: Element, embedded: Callable[[str], Element]) -> None:
    """`embedded` gives the content of the object at an address."""
    controls = {
        key: control
        for forms in find_all(body, "forms")
        for control in forms.iter()
        for key in attribute(control, "id").split()
    }
    for element in list(body.iter()):
        name = local_name(element)
        if name == "frame":
            for inner in children(element, "object"):
                content = inner[0] if len(inner) else embedded(attribute(inner, "href"))
                if local_name(content) == "math":
                    _write(element, mathml(content))
        elif name == "control" and (key := attribute(element, "control")) in controls:
            _write(element, f" {_control_value(controls[key])} ")
        elif name in ("fieldmark", "fieldmark-start"):
            _write(element, _field_value(element))


def _write(element: Element, text: str) -> None:
    empty(element)
    element.text = text


def _control_value(control: Element) -> str:
    if local_name(control) in ("checkbox", "radio"):
        state = attribute(control, "current-state") or attribute(control, "current-selected")
        return (
            f"{TICKED if state in ('checked', 'true') else UNTICKED} {attribute(control, 'label')}"
        )
    options = children(control, "option")
    chosen = (attribute(o, "label") for o in options if attribute(o, "current-selected") == "true")
    return ", ".join(chosen) or attribute(control, "current-value")


def _field_value(field: Element) -> str:
    settings = [(attribute(p, "name"), attribute(p, "value")) for p in children(field, "param")]
    if attribute(field, "type").endswith("FORMCHECKBOX"):
        return TICKED if ("Checkbox_Checked", "true") in settings else UNTICKED
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    chosen = dict(settings).get("Dropdown_Selected", "0")
    return next((entry for index, entry in enumerate(entries) if str(index) == chosen), "")
