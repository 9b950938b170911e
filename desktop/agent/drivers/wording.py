"""What kind of answer a question's wording asks for. A small model chooses that badly."""

import re

from desktop.index.terms import content_words

_VERBS = "is|was|has|does|did|do|are|were|had|have|can|could|will|would|happens|makes|says|means"
_PLURAL = r"(?:[a-z-]{2,}[a-hj-rtv-z]s|people|men|women|children)"
_LIST = re.compile(
    r"^(?:please )?(?:list|enumerate|name (?:all|every|the|some)|find (?:all|every))\b"
    rf"|^(?:(?:on|in|at|to|for|with|by) )?(?:which|what) "
    rf"(?:(?!(?:{_VERBS}|of|one|two)\b)[a-z-]+ ){{0,3}}?"
    rf"(?!(?:{_VERBS})\b){_PLURAL}\b(?!['’]| (?:the|a|an|his|her)\b)"
    rf"|^which of the (?!two\b)(?:[a-z-]+ )?{_PLURAL}\b.*\b(?:are|were|do|have)\b"
    rf"|^(?:what|who) (?:are|were) (?:all|some)\b|^who all\b"
    rf"|^who (?:are|were) the (?!two\b)(?:[a-z-]+ )?{_PLURAL}\b(?!['’])"
    r"|哪些|有[谁誰]|哪[几幾]|列[出举舉]",
    re.IGNORECASE,
)
_FACTUAL = re.compile(r"\b(?:wh\w+|how (?:many|much|old|long))\b", re.IGNORECASE)
_EXPLANATORY = re.compile(
    r"\b(?:why|happen\w*|became of|reason|how (?:did|does|do|was|is))\b|^(?:is|was|did|does|are)\b"
    r"|\bwhat (?:did|does) .*\b(?:do|say|think)\b",
    re.IGNORECASE,
)
_SURVEY = re.compile(
    r"\b(?:which|what)(?: of)?(?: my| the| these)? books?\b.*?\b(?:discuss|mention|cover|talk|deal"
    r"|describe|touch|treat|speak|say|are about|is about)\w*(?: (?:about|with|on|of))? (?P<en>.+)"
    r"|哪(?:些|本|[几幾]本)[书書].*?"
    r"(?:[讲講谈談写寫说說提][到过過及]|[讨討][论論]|涉及)了?(?P<zh>.+)",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\bsummar(?:y|i[sz]e)\b|\b(?:overview|synopsis|outline)\b|\bwhat (?:is|['’]s) .+ about\W*$"
    r"|\bwhat happen(?:s|ed) in\b|概括|[总總][结結]|梗概|摘要|概要|主要[内內]容"
    r"|[讲講写寫说說](?:了|的是)?些?什[么麼]|[发發]生了什[么麼]",
    re.IGNORECASE,
)
_CHAPTER = re.compile(
    r"\b(?:chapter|part|book|letter|act) (?:\d+|[IVXLC]+|one|two|three|four|five|six|seven|eight"
    r"|nine|ten|eleven|twelve|\w+teen|\w+ty(?:-\w+)?)\b"
    r"|第[\d〇零一二三四五六七八九十百]+[章回节節卷篇]"
    r"|\b(?P<ordinal>first|second|third|\w+th) chapter\b",
    re.IGNORECASE,
)
_FILLER = """summarise summarize summary overview synopsis outline happens happened give write
    please short brief briefly book novel story whole main tell 概括 总结 梗概 摘要 概要 主要 内容
    主要内容 讲 写 说 些 发生 请 一下 这本 这部 本书 书 全书 小说 故事 本 里 中 简要 帮"""


def is_list(question: str) -> bool:
    """Whether its last sentence asks for several things, and does not offer the choices."""
    asked = re.split(r"(?<=[a-z]{3}[.?!]) ", question.strip())[-1]
    asked = re.sub(r"^(?:According to|In) [^,]{1,60}, ", "", asked)
    return bool(_LIST.search(asked)) and not re.search(r"[,:] [^,]+ or [^,]+$|还是|還是", asked)


def is_factual(question: str) -> bool:
    """Whether a few words answer it: a name, a place, a date or an amount."""
    return bool(_FACTUAL.search(question)) and not _EXPLANATORY.search(question)


def subject_of_survey(question: str) -> str:
    """The X of "Which of my books discuss X?", or ""."""
    match = _SURVEY.search(question)
    return (match["en"] or match["zh"]).strip(" ?？.。") if match else ""


def is_summary(question: str) -> bool:
    return bool(_SUMMARY.search(question))


def chapter_asked(question: str) -> tuple[str, set[str]]:
    """The numbered chapter that a request for a summary names, and the words that are left."""
    match = _CHAPTER.search(question)
    chapter = (
        "" if match is None else f"chapter {match['ordinal']}" if match["ordinal"] else match[0]
    )
    rest = _CHAPTER.sub(" ", question)
    return chapter, set(content_words(rest)) - set(content_words(_FILLER))
