"""The Tab key follows the layout. Qt's own order is that in which the widgets were made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def move_focus(root: QWidget, forward: bool) -> None:
    stops, focused = list(_stops(root)), root.window().focusWidget()
    at = stops.index(focused) if focused in stops else -forward
    target = stops[(at + (1 if forward else -1)) % len(stops)]
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    for area in root.findChildren(QScrollArea):
        if area is not target and area.isAncestorOf(target):
            area.ensureWidgetVisible(target)


def _stops(widget: QWidget | None) -> Iterator[QWidget]:
    if widget is None or not widget.isVisible():
        return
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None
    if widget.hasFocus() or (takes_tab and widget.isEnabled()):
        yield widget
    if isinstance(widget, QSplitter):
        for at in range(widget.count()):
            yield from _stops(widget.widget(at))
    elif isinstance(widget, QScrollArea):
        yield from _stops(widget.widget())
    elif (layout := widget.layout()) is not None:
        children = [c for c in widget.children() if isinstance(c, QWidget) and not c.isWindow()]
        for child in sorted(children, key=lambda child: _place(layout, child) or (layout.count(),)):
            yield from _stops(child)


def _place(layout: QLayout, widget: QWidget) -> tuple[int, ...]:
    """Find its path through nested layouts without their items, whose wrappers go stale."""
    if (at := layout.indexOf(widget)) >= 0:
        return (at,)
    for inner in layout.children():
        if isinstance(inner, QLayout) and (path := _place(inner, widget)):
            return layout.indexOf(inner), *path
    return ()
