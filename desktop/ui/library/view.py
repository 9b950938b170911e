"""Lists of books: as rows, as covers, or with boxes to tick."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QHelpEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from desktop.app import Book
from desktop.index.records import ReadSoFar
from desktop.ui.bridge import Bridge
from desktop.ui.common import icons, theme
from desktop.ui.common.language import localised
from desktop.ui.common.lists import Index, draw_row_state
from desktop.ui.common.widgets import draw_line, draw_rounded, tooltip
from desktop.ui.library.covers import COVER, Covers
from desktop.ui.library.states import States

_PADDING = 8
_TILE_WIDTH = 164


class BookList(QListView):
    """Its model is Qt's own. One in Python would be called for each of thousands of rows."""

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.books: Sequence[Book] = ()
        self._model = QStringListModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_BookDelegate(self))
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_books(self, books: Sequence[Book]) -> None:
        before, selected = self.books, {book.id for book in self.selected()}
        current = before[self.currentIndex().row()].id if self.currentIndex().isValid() else None
        scrolled = self.verticalScrollBar().value()
        if [(b.id, b.title) for b in books] == [(b.id, b.title) for b in before]:
            self.books = books
        else:
            self.selectionModel().clear()
            self.books = books
            self._model.setStringList([self.spoken(book) for book in books])
            self.doItemsLayout()
            self.select(selected, current)
            self.verticalScrollBar().setValue(scrolled)
        self.verticalScrollBar().setSingleStep(20)
        self.viewport().update()

    def selected(self) -> list[Book]:
        ranges = self.selectionModel().selection()
        runs = (ranges.at(at) for at in range(ranges.count()))
        return [book for run in runs for book in self.books[run.top() : run.bottom() + 1]]

    def select(self, ids: set[int], current: int | None = None) -> None:
        selection, start = QItemSelection(), None
        for at, book in enumerate([*self.books, None] if ids or current else []):
            chosen = book is not None and book.id in ids
            if book and book.id == current:
                keep = QItemSelectionModel.SelectionFlag.NoUpdate
                self.selectionModel().setCurrentIndex(self._model.index(at), keep)
            if chosen and start is None:
                start = at
            elif not chosen and start is not None:
                selection.select(self._model.index(start), self._model.index(at - 1))
                start = None
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def spoken(self, book: Book) -> str:
        return book.title

    def item_size(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 12)

    def draw(self, painter: QPainter, area: QRect, book: Book) -> None:
        draw_line(painter, area, book.title, self.font(), theme.colours().text)


class TickList(BookList):
    toggled = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.ticked: set[int] = set()
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.clicked.connect(self._toggle)

    def tick(self, ids: Iterable[int]) -> None:
        before, self.ticked = self.ticked, set(ids)
        for at, book in enumerate(self.books):
            if (book.id in before) != (book.id in self.ticked):
                self._model.setData(self._model.index(at), self.spoken(book))

    def spoken(self, book: Book) -> str:
        return self.tr("{0}, ticked").format(book.title) if book.id in self.ticked else book.title

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter, area: QRect, book: Book) -> None:
        colours = theme.colours()
        box = QRect(area.left() + _PADDING, area.center().y() - 7, 16, 16)
        if book.id in self.ticked:
            draw_rounded(painter, box, colours.accent, radius=4)
            icons.draw(painter, "tick", box, colours.on_accent)
        else:
            draw_rounded(painter, box, None, colours.muted, 4)
        super().draw(painter, area.adjusted(16 + 2 * _PADDING, 0, -_PADDING, 0), book)

    def _toggle(self, index: QModelIndex) -> None:
        self.tick(self.ticked ^ {self.books[index.row()].id})
        self.toggled.emit()


class LibraryList(BookList):
    def __init__(self, bridge: Bridge, name: str) -> None:
        super().__init__(name)
        self._bridge = bridge
        self.holds_removed = False
        self.read: Mapping[int, ReadSoFar] = {}
        self.covers = Covers(bridge, self)
        self.covers.arrived.connect(self.viewport().update)
        self._states = States(self)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setResizeMode(QListView.ResizeMode.Adjust)

    def show_covers(self, shown: bool) -> None:
        self.setFlow(QListView.Flow.LeftToRight if shown else QListView.Flow.TopToBottom)
        self.setWrapping(shown)
        self.reset()

    def state_of(self, book: Book) -> str:
        if self.holds_removed:
            return self.tr("Removed")
        state, read = self._states.of(book, self._bridge.library), self.read.get(book.id)
        if read is None or _is_busy(book) or book.error:
            return state
        progress = self._states.progress(read)
        return progress if book.status == "ready" and not book.warnings else f"{state} · {progress}"

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        index, text = self.indexAt(event.pos()), ""
        if index.isValid():
            book = self.books[index.row()]
            lines = [book.title, book.file, self.state_of(book), *map(localised, book.warnings[:3])]
            text = tooltip("\n".join(lines))
        QToolTip.showText(event.globalPos(), text, self)
        return True

    def item_size(self) -> QSize:
        line = self.fontMetrics().height() + 1
        if self.isWrapping():
            return QSize(_TILE_WIDTH, COVER.height() + 4 * line + 3 * _PADDING)
        return QSize(0, 3 * line + 2 * _PADDING)

    def draw(self, painter: QPainter, area: QRect, book: Book) -> None:
        colours, font = theme.colours(), self.font()
        area = area.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        if self.isWrapping():
            cover = QRect(area.topLeft(), COVER)
            area.setTop(cover.bottom() + _PADDING)
        else:
            cover = QRect(
                area.topLeft(), COVER.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            area.setLeft(cover.right() + 12)
        self.covers.draw(painter, cover, book)
        read = self.read.get(book.id)
        if share := book.progress if _is_busy(book) else read and read.share:
            bar = QRect(cover.left(), cover.bottom() + 3, cover.width(), 3)
            draw_rounded(painter, bar, colours.line, radius=1)
            bar.setWidth(round(bar.width() * share))
            draw_rounded(painter, bar, colours.accent, radius=1)
        state = self.state_of(book)
        settled = book.status == "ready" or book.paused or self.holds_removed
        colour = colours.problem if book.error else colours.muted if settled else colours.accent
        about = " · ".join([book.author or book.file, *(f"#{tag}" for tag in book.tags)])
        lines = [(book.title, theme.bold(font), colours.text), (about, font, colours.muted)]
        lines += [(part, font, colour) for part in self._state_lines(state)]
        area.setHeight(self.fontMetrics().height() + 1)
        for line in lines:
            draw_line(painter, area, *line)
            area.translate(0, area.height())

    def _state_lines(self, state: str) -> list[str]:
        """Under a cover there is room for two short ones. The last two parts tell the most."""
        if not self.isWrapping():
            return [state]
        return state.replace(": ", ": · ", 1).replace("：", "： · ", 1).split(" · ")[-2:]


def _is_busy(book: Book) -> bool:
    return book.status in ("reading", "searchable") and bool(book.progress)


class _BookDelegate(QStyledItemDelegate):
    def __init__(self, view: BookList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.item_size()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        draw_row_state(painter, option.rect.adjusted(0, 1, -1, -1), option.state)
        painter.setFont(self._view.font())
        self._view.draw(painter, option.rect, self._view.books[index.row()])
        painter.restore()
