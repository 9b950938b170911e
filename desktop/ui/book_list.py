"""The list of books: its model, and how a row is drawn."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop.index.records import Book
from desktop.ui import theme
from desktop.ui.markup import tooltip

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PADDING = 7


class BookModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.books: Sequence[Book] = ()

    def update(self, books: Sequence[Book]) -> None:
        """Progress and added books keep the selection and the scroll position."""
        old = len(self.books)
        if [book.id for book in books[:old]] != [book.id for book in self.books]:
            self.beginResetModel()
            self.books = books
            self.endResetModel()
            return
        if len(books) > old:
            self.beginInsertRows(_ROOT, old, len(books) - 1)
            self.books = books
            self.endInsertRows()
        self.books = books
        if old:
            self.dataChanged.emit(self.index(0), self.index(old - 1))

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.books)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        book = self.books[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return book.title
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self.state(book)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join([book.title, book.file, self.state(book), *book.warnings]))
        return None

    def state(self, book: Book) -> str:
        percent = f"{book.progress:.0%}"
        if book.status == "failed":
            return self.tr("Failed: {0}").format(book.error)
        if book.status == "searchable" and book.progress:
            return self.tr("Searchable · embedding {0}").format(percent)
        return {
            "queued": self.tr("Waiting"),
            "reading": self.tr("Reading {0}").format(percent),
            "searchable": self.tr("Searchable by keyword"),
            "ready": self.tr("Ready, with warnings") if book.warnings else self.tr("Ready"),
        }[book.status]


class BookDelegate(QStyledItemDelegate):
    def __init__(self, model: BookModel) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(0, 3 * option.fontMetrics.height() + 2 * _PADDING + 4)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        book, colours = self._model.books[index.row()], theme.colours()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.tint))
            painter.drawRoundedRect(option.rect, 6, 6)
        line = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, 0)
        line.setHeight(option.fontMetrics.height())
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        for text, font, colour in (
            (book.title, bold, colours.text),
            (book.author or book.file, option.font, colours.muted),
            (
                self._model.state(book),
                option.font,
                colours.problem if book.error else colours.accent,
            ),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            flags = (
                Qt.AlignmentFlag.AlignVCenter
                | Qt.TextFlag.TextSingleLine
                | Qt.TextFlag.TextDontClip
            )
            painter.drawText(line, flags, shown)
            line.translate(0, line.height())
        if 0 < book.progress < 1:
            bar = QRect(line.left(), line.top() + 2, line.width(), 3)
            painter.fillRect(bar, QColor(colours.line))
            bar.setWidth(round(bar.width() * book.progress))
            painter.fillRect(bar, QColor(colours.accent))
        painter.restore()
