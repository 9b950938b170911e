"""One person of a book: who they are, where they are, and with whom."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QScrollArea,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from desktop.app.reading.people import Profile, Quotation
from desktop.app.reading.reading import Spot
from desktop.ui.bridge import Bridge
from desktop.ui.common import theme
from desktop.ui.common.rows import Caption, Clickable
from desktop.ui.common.widgets import (
    Prose,
    column,
    discard,
    draw_rounded,
    label,
    lay_out,
    panel,
    row,
    say,
)

_STRIP_HEIGHT, _BAR = 34, 4
_TABLE_HEIGHT = 130


class PersonTable(QTreeWidget):
    """Rows of a text that is cut to fit, and a short detail."""

    def __init__(self, name: str, detail: int = 56) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAccessibleName(name)
        self.setUniformRowHeights(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAllColumnsShowFocus(True)
        self.setMinimumWidth(150)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, detail)

    def show_items(self, items: Sequence[QTreeWidgetItem]) -> None:
        self.clear()
        self.addTopLevelItems(items)


class Strip(QWidget):
    pointed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_STRIP_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(self.tr("Where they are in the book"))
        self._shares: list[float] = []
        self._current = -1

    def show_places(self, shares: list[float]) -> None:
        self._shares = shares
        self.mark(-1)

    def mark(self, index: int) -> None:
        self._current = index
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = event.position().x() / self.width()
        if distances := [abs(each - share) for each in self._shares]:
            self.pointed.emit(distances.index(min(distances)))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, slots = theme.colours(), max(1, self.width() // _BAR)
        counts = Counter(int(share * slots) for share in self._shares)
        most = max(counts.values(), default=1)
        current = int(self._shares[self._current] * slots) if self._current >= 0 else -1
        with QPainter(self) as painter:
            draw_rounded(painter, self.rect(), colours.side, radius=3)
            for slot, count in counts.items():
                height = round(self.height() * (0.15 + 0.85 * count / most))
                bar = QRect(slot * _BAR, self.height() - height, _BAR - 1, height)
                painter.fillRect(bar, QColor(colours.second if slot == current else colours.accent))


class Sentence(Clickable):
    def __init__(self, line: Quotation, caption: str) -> None:
        super().__init__()
        self.setAccessibleName(f"{caption}: {line.text}")
        place, words = Caption(caption), Prose()
        words.setText(" ".join(line.text.split()))
        lay_out(self, column(place, words, spacing=0), 5)
        for child in (place, words):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)


class PersonView(QScrollArea):
    named = Signal(str)
    """A companion was chosen."""

    def __init__(self, bridge: Bridge, *actions: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bridge, self._actions = bridge, actions
        self.profile: Profile | None = None
        self.name, self.aliases = label(role="subtitle"), label(role="muted", selectable=True)
        self.strip, self.count = Strip(), label(role="muted")
        self.sentences: list[Sentence] = []
        self._sentences = column(spacing=2)
        self.companions = label()
        self.companions.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.companions.linkActivated.connect(self._follow)
        self.mentions = PersonTable(self.tr("Every mention"), detail=130)
        self.mentions.setMinimumHeight(_TABLE_HEIGHT)
        self.mentions.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.mentions.currentItemChanged.connect(lambda: self.strip.mark(self._row))
        self.mentions.itemClicked.connect(self._open)
        self.mentions.itemActivated.connect(self._open)
        self.strip.pointed.connect(self._point)
        head = column(self.name, self.aliases, spacing=2)
        parts = (
            head,
            row(*actions, None),
            self.strip,
            self._sentences,
            self.companions,
            self.count,
        )
        content = panel(column(*parts, self.mentions, grow=self.mentions, spacing=10), "column")
        content.setMinimumWidth(1)
        self.setWidget(content)

    @property
    def _row(self) -> int:
        return self.mentions.currentIndex().row()

    def show_profile(self, profile: Profile) -> None:
        self.profile, person = profile, profile.person
        self.name.setText(person.name)
        say(self.aliases, " · ".join(person.aliases))
        self.count.setText(self.tr("%n mention(s)", "", person.mentions))
        self.mentions.show_items([QTreeWidgetItem([m.text, m.section]) for m in profile.mentions])
        self.strip.show_places([line.start / profile.length for line in profile.mentions])
        while self.sentences:
            discard(self.sentences.pop())
        for line in profile.sentences:
            first = "" if self.sentences else self.tr("First appearance")
            sentence = Sentence(line, " · ".join(filter(None, [first, line.section])))
            sentence.clicked.connect(lambda _=False, line=line: self._open_line(line))
            self._sentences.addWidget(sentence)
            self.sentences.append(sentence)
        links = " · ".join(
            f'<a href="{at}">{escape(each.name)}</a>' for at, each in enumerate(profile.companions)
        )
        with_whom = self.tr("Most often with: {0}").format(links) if links else ""
        say(self.companions, with_whom, Qt.TextFormat.RichText)
        order = (*self._actions, *self.sentences, self.companions, self.mentions)
        for one, following in pairwise(order):
            QWidget.setTabOrder(one, following)
        self.verticalScrollBar().setValue(0)

    def _follow(self, link: str) -> None:
        if self.profile:
            self.named.emit(self.profile.companions[int(link)].name)

    def _point(self, index: int) -> None:
        self.mentions.setCurrentIndex(self.mentions.model().index(index, 0))
        self._open()

    def _open(self) -> None:
        if self.profile:
            self._open_line(self.profile.mentions[self._row])

    def _open_line(self, line: Quotation) -> None:
        self._bridge.open_in_reader(Spot(line.book_id, line.start, line.end))
