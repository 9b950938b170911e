"""The tree of an answer's rounds. It is as tall as its open rows, so only the chat scrolls."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from desktop.agent.trace import Round
from desktop.ui import theme
from desktop.ui.trace_nodes import Node, RoundDescriber

_Index = QModelIndex | QPersistentModelIndex
_MUTED = Qt.ItemDataRole.UserRole
_WRAP = Qt.TextFlag.TextWordWrap
_PADDING = 3


class TraceTree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("trace")
        self.setHeaderHidden(True)
        self.setExpandsOnDoubleClick(False)
        self.setAccessibleName(self.tr("How the answer was found"))
        self.setItemDelegate(_WrappingDelegate(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._describer = RoundDescriber(self)
        self._nodes: dict[int, Node] = {}
        self.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self.itemExpanded.connect(self._opened)
        self.itemCollapsed.connect(self._fit)

    def show_round(self, round_: Round) -> None:
        """Add or update a round. What the user has opened stays open."""
        while self.topLevelItemCount() < round_.number:
            QTreeWidgetItem(self).setChildIndicatorPolicy(
                QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator
            )
        node = self._nodes[round_.number - 1] = self._describer.describe(round_)
        if item := self.topLevelItem(round_.number - 1):
            item.setText(0, node.text)
            if item.childCount():
                _fill(item, node)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _opened(self, item: QTreeWidgetItem) -> None:
        # A round's rows are made when it is first opened, so a long conversation opens quickly.
        if item.parent() is None and not item.childCount():
            _fill(item, self._nodes[self.indexOfTopLevelItem(item)])
        self._fit()

    def _fit(self) -> None:
        self.doItemsLayout()
        height, index = 0, self.model().index(0, 0)
        while index.isValid():
            height += self.rowHeight(index)
            index = self.indexBelow(index)
        self.setFixedHeight(height + 2 * self.frameWidth() + 2)


def _fill(item: QTreeWidgetItem, node: Node) -> None:
    item.setText(0, node.text)
    item.setData(0, _MUTED, node.muted)
    while item.childCount() > len(node.children):
        item.takeChild(item.childCount() - 1)
    for row, child_node in enumerate(node.children):
        child = item.child(row) or QTreeWidgetItem(item)
        was_leaf = not child.childCount()
        _fill(child, child_node)
        if was_leaf and child_node.open:
            child.setExpanded(True)


class _WrappingDelegate(QStyledItemDelegate):
    """QTreeView does not make a row taller for text that wraps."""

    def __init__(self, tree: TraceTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        depth, parent = 1, index.parent()
        while parent.isValid():
            depth, parent = depth + 1, parent.parent()
        width = max(80, self._tree.viewport().width() - depth * self._tree.indentation())
        area = QRect(0, 0, width - 2 * _PADDING, 0)
        needed = option.fontMetrics.boundingRect(area, _WRAP, index.data() or "")
        return QSize(width, needed.height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        colours = theme.colours()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.tint))
        painter.setPen(QColor(colours.muted if index.data(_MUTED) else colours.text))
        area = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, 0)
        painter.drawText(area, _WRAP, index.data() or "")
