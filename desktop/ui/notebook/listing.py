"""The notebook's list. Notes are painted and not widgets, so there can be thousands."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetricsF, QPainter, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from desktop.app import Note
from desktop.app.reading.note_record import COLOURS
from desktop.ui.chat.markup import answer_words
from desktop.ui.common import theme
from desktop.ui.common.lists import Index, draw_row_state
from desktop.ui.common.widgets import draw_line, draw_rounded

_ROOT = QModelIndex()
_PADDING, _BAR, _INSET = 7, 4, 14
_MOST_LINES = 5
_LONGEST = 900
_RAGGED = 0.95
"""The share of a line that words fill."""


@dataclass(frozen=True)
class Title:
    text: str
    detail: str = ""
    is_book: bool = False


@dataclass(frozen=True)
class NoteCard:
    note: Note
    lead: str
    words: str


def entries(notes: Sequence[Note], no_book: str, removed: str) -> list[Title | NoteCard]:
    """The two texts head the answers that cite no book, and follow a book that is gone."""
    listed: list[Title | NoteCard] = []
    for (title, author, file, id_), own in groupby(
        notes, lambda note: (note.book, note.author, note.file, note.book_id)
    ):
        detail = " · ".join(filter(None, [author, removed if file and id_ is None else ""]))
        listed.append(Title(title or no_book, detail, is_book=True))
        for section, each in groupby(own, lambda note: note.section):
            if section not in ("", title):
                listed.append(Title(section))
            listed += map(_card, each)
    return listed


class NoteList(QListView):
    copy_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(self.tr("Notes"))
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height())

    @property
    def entries(self) -> Sequence[Title | NoteCard]:
        return self._model.entries

    @property
    def chosen(self) -> list[Note]:
        rows = sorted(index.row() for index in self.selectedIndexes())
        return [card.note for row in rows if isinstance(card := self.entries[row], NoteCard)]

    def show_entries(self, listed: Sequence[Title | NoteCard], keep_place: bool) -> None:
        """The same note stays chosen, or else the one that has taken its place."""
        chosen, row = [note.id for note in self.chosen], self.currentIndex().row()
        top = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.entries = listed
        self._model.endResetModel()
        rows = {card.note.id: at for at, card in enumerate(listed) if isinstance(card, NoteCard)}
        if keep_place and chosen and rows:
            nearest = min(rows.values(), key=lambda at: (at < row, abs(at - row)))
            self.setCurrentIndex(self._model.index(rows.get(chosen[0], nearest)))
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(top * keep_place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Qt does not expect the height of a row to depend on the list's width."""
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            top = self.indexAt(QPoint(0, 0))
            self.doItemsLayout()
            self.scrollTo(top, QListView.ScrollHint.PositionAtTop)

    def copy(self) -> None:
        """The Edit menu calls it, as it does on a text field."""
        self.copy_wanted.emit()

    def remark(self, note: Note) -> str:
        parts = []
        if not note.colour:
            parts.append(self.tr("Saved answer, with %n source(s)", "", len(note.citations)))
        if note.unsupported:
            parts.append(self.tr("%n sentence(s) marked", "", len(note.unsupported)))
        if note.page:
            parts.append(self.tr("p. {0}").format(note.page_label or note.page))
        if note.lost and note.colour:
            parts.append(self.tr("The book has changed, and no longer has these words"))
        return " · ".join(parts)


class _Model(QAbstractListModel):
    def __init__(self, view: NoteList) -> None:
        super().__init__(view)
        self._view = view
        self.entries: Sequence[Title | NoteCard] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_card = index.isValid() and isinstance(self.entries[index.row()], NoteCard)
        return super().flags(index) if is_card else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        entry = self.entries[index.row()]
        if isinstance(entry, Title):
            return entry.text
        return "\n".join(filter(None, [entry.lead, entry.words, self._view.remark(entry.note)]))


class _Painter(QStyledItemDelegate):
    def __init__(self, view: NoteList) -> None:
        super().__init__(view)
        self._view = view
        self._line = ceil(view.fontMetrics().height() * 1.15)
        self._advances = _Advances(QFontMetricsF(view.font()))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._view.entries[index.row()]
        if isinstance(entry, Title):
            return QSize(1, self._line + (22 if entry.is_book else 12))
        note, room = entry.note, self._room()
        lines = self._lines(entry.lead, room) + self._lines(entry.words, room)
        lines += bool(note.page or note.lost or not note.colour)
        return QSize(1, lines * self._line + (2 + bool(entry.words)) * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._view.entries[index.row()]
        painter.save()
        if isinstance(entry, Title):
            self._title(painter, option.rect, entry)
        else:
            self._card(painter, option, entry)
        painter.restore()

    def _title(self, painter: QPainter, rect: QRect, title: Title) -> None:
        colours, font = theme.colours(), theme.bold(self._view.font())
        area = rect.adjusted(_PADDING, rect.height() - self._line - 4, -_PADDING, -4)
        if title.is_book:
            font.setPointSizeF(font.pointSizeF() + 2)
        draw_line(painter, area, title.text, font, colours.text if title.is_book else colours.muted)
        area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(title.text) + _INSET)
        draw_line(painter, area, title.detail, self._view.font(), colours.muted)

    def _card(self, painter: QPainter, option: QStyleOptionViewItem, card: NoteCard) -> None:
        colours, note = theme.colours(), card.note
        draw_row_state(painter, option.rect, option.state)
        left, top = option.rect.left() + _PADDING, option.rect.top() + _PADDING
        line = QRect(left + _INSET, top, self._room(), self._line)
        self._wrapped(painter, line, card.lead, colours.text)
        bar = QRect(left, top, _BAR, line.top() - top)
        draw_rounded(painter, bar, COLOURS.get(note.colour, colours.edge), radius=2)
        line.translate(0, _PADDING if card.words else 0)
        self._wrapped(painter, line, card.words, colours.accent if note.colour else colours.text)
        colour = colours.problem if note.lost and note.colour else colours.muted
        draw_line(painter, line, self._view.remark(note), self._view.font(), colour)

    def _wrapped(self, painter: QPainter, line: QRect, text: str, colour: str) -> None:
        """Moves `line` to below the text, of which the last line is cut to fit."""
        layout, wrapping = QTextLayout(text, self._view.font()), QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(wrapping)
        layout.beginLayout()
        units, count = text.encode("utf-16-le"), self._lines(text, line.width())
        for number in range(1, count + 1):
            if (laid := layout.createLine()).isValid():
                laid.setLineWidth(line.width())
                start = 2 * laid.textStart()
                end = None if number == count else start + 2 * laid.textLength()
                words = units[start:end].decode("utf-16-le")
                draw_line(painter, line, words, self._view.font(), colour)
            line.translate(0, self._line)
        layout.endLayout()

    def _room(self) -> int:
        return max(1, self._view.viewport().width() - 2 * _PADDING - _INSET)

    def _lines(self, text: str, room: int) -> int:
        """An estimate, since laying out every note at each new width would stall the window."""
        width = self._advances[text]
        return bool(text) if width <= room else min(_MOST_LINES, ceil(width / room / _RAGGED))


class _Advances(dict[str, float]):
    def __init__(self, metrics: QFontMetricsF) -> None:
        self._metrics = metrics

    def __missing__(self, text: str) -> float:
        if len(text) == 1:
            self[text] = self._metrics.horizontalAdvance(text)
        else:
            self[text] = sum(map(self.__getitem__, text))
        return self[text]


def _card(note: Note) -> NoteCard:
    if note.colour:
        return NoteCard(note, _brief(note.quote), _brief(note.text))
    return NoteCard(note, _brief(note.question), _brief(answer_words(note.text[:_LONGEST])))


def _brief(text: str) -> str:
    return " ".join(text[:_LONGEST].split())
