"""The second names that a Chinese book states for its people: 姓关，名羽，字云长."""

import re
from collections import defaultdict
from itertools import islice

from desktop.index.terms import fold
from desktop.language import HAN

_HAN = f"[{HAN}]"
_COURTESY = re.compile(f"[，,]?表?字({_HAN}{{2}})(?:[，,][后後]改字?({_HAN}{{2}}))?(?!{_HAN})")
_SPELLED_OUT = re.compile(f"姓({_HAN}{{1,2}})[，,]?[单單双雙]?[名讳諱]({_HAN}{{1,2}})\\Z")
_RUN_ON = re.compile(f"{_HAN}{{2,3}}\\Z")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾萧田董袁潘于蒋蔡余杜叶程苏"
    "魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵"
    "万钱严武戴莫孔向汤鲁甘庞华荀典满糜虞祢管凌乐文关诸司太公欧皇慕项屈柳班霍卫嵇阮温岳辛包寇"
)
_FEWEST_USES, _SAMPLED_USES = 3, 30
_MOST_STATEMENTS = 1000
"""Each costs a search through the text."""


class Aliases:
    def __init__(self, text: str) -> None:
        self._others: dict[str, set[str]] = defaultdict(set)
        statements = _COURTESY.finditer(text if "字" in text else "")
        for match in islice(statements, _MOST_STATEMENTS):
            name = _name_before(text, match.start())
            for alias in filter(None, match.groups()):
                if name and len(_uses(text, alias)) >= _FEWEST_USES:
                    self._others[alias].add(name)
                    self._others[name].add(alias)
        self._any = re.compile("|".join(self._others))

    def terms(self, passage: str) -> list[str]:
        """The index terms of the other names of everyone whom the passage names."""
        named = self._any.findall(passage) if self._others else []
        others = (fold(other) for name in named for other in sorted(self._others[name]))
        return [other[at : at + 2] for other in others for at in range(len(other) - 1)]


def _uses(text: str, name: str) -> list[int]:
    """Where it first stands."""
    places: list[int] = []
    while (
        len(places) < _SAMPLED_USES
        and (at := text.find(name, places[-1] + 1 if places else 0)) >= 0
    ):
        places.append(at)
    return places


def _name_before(text: str, end: int) -> str:
    lead = text[max(0, end - 8) : end]
    if spelled := _SPELLED_OUT.search(lead):
        return spelled[1] + spelled[2]
    if not (run := _RUN_ON.search(lead)):
        return ""
    # Nothing marks where the name begins, but it has a surname and the book goes on to use it.
    uses = _uses(text, run[0][-2:])
    whole = sum(text[at - 1] == run[0][0] for at in uses)
    name = run[0] if 2 * whole > len(uses) else run[0][-2:]
    has_surname = fold(name[0]) in _SURNAMES and name[-1] not in "人也氏者"
    return name if has_surname and len(uses) >= _FEWEST_USES else ""
