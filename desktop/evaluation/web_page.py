"""The results as one HTML file, which has no script and loads nothing."""

from collections.abc import Callable, Mapping
from html import escape

from desktop import bundled
from desktop.agent.describe import call_text, place_text, stage_text
from desktop.agent.trace import Round
from desktop.evaluation.figures import Figure
from desktop.evaluation.results import FLOWS, TITLES, EvidenceByCalls, Results, Trial

FLOW_TITLES = {"agent": "Agent", "fixed": "Fixed flow"}
GAIN = "Right answers, the agent's less the fixed flow's: {0} points (95% interval: {1})."
CONDITIONS = "{0} · call budget {1} · {2} of {3} answers"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class _Html(str):
    """Markup of our own. Any other string is escaped."""


def web_page(results: Results, word: Callable[[str], str] = str) -> str:
    """`word` translates the page's own words."""
    style = (bundled.RESOURCES / "evaluation" / "report.css").read_text("utf-8")
    head = _Html(
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><style>{style}</style>'
    )
    title = word("Evaluation")
    body = [_tag("h1", title), *(_tag("p", line) for line in headlines(results, word))]
    body.append(_tag("p", word("The thin lines and the ranges are 95% confidence intervals.")))
    charts = (_chart(word(TITLES[name]), kinds, word) for name, kinds in results.table().items())
    body.append(_tag("div", *charts, kind="columns"))
    if completion := results.completion():
        body.append(_histogram(completion, word))
    body.append(_tag("h2", word("Questions")))
    body += [_question(pair, word) for pair in results.by_question().values()]
    page = _tag("html", _tag("head", head, _tag("title", title)), _tag("body", *body))
    return f"<!doctype html>\n{page}\n"


def headlines(results: Results, word: Callable[[str], str]) -> list[str]:
    counts = len(results.trials), len(FLOWS) * len(results.questions)
    model = results.model or word("No chat model")
    lines = [word(CONDITIONS).format(model, results.budget, *counts)]
    if (gain := results.gain()) and gain.interval:
        ends = " … ".join(f"{end:+.0f}" for end in gain.interval)
        lines.append(word(GAIN).format(f"{gain.value:+.0f}", ends))
    return lines


def verdict(trial: Trial) -> str:
    right = trial.outcome.amount("right")
    return "–" if right is None else "✓" if right else "✗"


def scale_of(kinds: Mapping[str, Mapping[str, Figure]]) -> float:
    shown = [figure for flows in kinds.values() for figure in flows.values()]
    if shown[0].median is None:
        return 100
    return 1.25 * max(figure.value for figure in shown) or 1


def details_of(figure: Figure, word: Callable[[str], str]) -> str:
    parts = [] if figure.median is None else [word("median {0}").format(figure.median_text)]
    parts += [figure.interval_text] if figure.interval else []
    return " · ".join([*parts, f"n={figure.questions}"])


def _chart(
    title: str, kinds: Mapping[str, Mapping[str, Figure]], word: Callable[[str], str]
) -> _Html:
    scale = scale_of(kinds)
    rows = [
        _tag(
            "tr",
            _tag("th", "" if at else word(kind)),
            _tag("td", word(FLOW_TITLES[flow])),
            _bar(flow, figure.value, figure.interval, scale),
            _tag("td", _tag("b", figure.text), " ", _tag("small", details_of(figure, word))),
        )
        for kind, flows in kinds.items()
        for at, (flow, figure) in enumerate(flows.items())
    ]
    return _tag("section", _tag("h3", title), _tag("table", *rows))


def _bar(flow: str, value: float, interval: tuple[float, float] | None, scale: float) -> _Html:
    low, high = (min(100, 100 * end / scale) for end in interval or (0, 0))
    return _Html(
        f'<td class="bar"><i class="{flow}" style="width:{100 * value / scale:.1f}%"></i>'
        f'<u style="left:{low:.1f}%;width:{high - low:.1f}%"></u></td>'
    )


def _histogram(completion: EvidenceByCalls, word: Callable[[str], str]) -> _Html:
    bars = {str(call): count for call, count in enumerate(completion.counts, 1)}
    bars[word("never")] = completion.never
    rows = (
        _tag("tr", _tag("th", name), _bar("agent", n, None, max(bars.values())), _tag("td", str(n)))
        for name, n in bars.items()
    )
    title = _tag("h3", word("The call at which the agent's evidence became complete"))
    return _tag("section", title, _tag("table", *rows), _tag("p", advice(completion, word)))


def advice(completion: EvidenceByCalls, word: Callable[[str], str]) -> str:
    if completion.recommended is None:
        return word("Too few questions had complete evidence to recommend a call budget.")
    said = "Recommended call budget: {0}. It covers 95% of the completed, with a call to spare."
    return word(said).format(completion.recommended)


def _question(pair: Mapping[str, Trial], word: Callable[[str], str]) -> _Html:
    question = next(iter(pair.values())).outcome.question
    marks = " ".join(map(verdict, pair.values()))
    accepted = word("Accepted answers: {0}").format(" / ".join(question.answers))
    return _tag(
        "details",
        _tag("summary", f"{marks} {question.question} ", _tag("small", word(question.type))),
        _tag("p", accepted if question.answers else ""),
        _tag("div", *(_trace(trial, word) for trial in pair.values()), kind="pair"),
    )


def _trace(trial: Trial, word: Callable[[str], str]) -> _Html:
    answer = trial.answer
    return _tag(
        "section",
        _tag("h3", f"{word(FLOW_TITLES[trial.flow])} {verdict(trial)}"),
        _tag("pre", answer.answer),
        *(_tag("blockquote", f"[{c.id}] {place_text(c)}\n{c.quote}") for c in answer.citations),
        *(_round(round_, word) for round_ in answer.rounds),
    )


def _round(round_: Round, word: Callable[[str], str]) -> _Html:
    calls = "\n".join(map(call_text, round_.calls))
    parts = {
        "Input": "\n".join(f"{m.role}: {m.content}" for m in round_.input if not m.reused),
        "Thinking": round_.thinking,
        "Calls": calls,
        "Execution": "\n".join(stage_text(s) for run in round_.execution for s in run.stages),
        "Result": round_.result,
    }
    head = f"{round_.number}. {calls or round_.outcome} ({round_.ms / 1000:.1f} s)"
    shown = (_Html(_tag("h4", word(n)) + _tag("pre", text)) for n, text in parts.items() if text)
    return _tag("details", _tag("summary", head), *shown)


def _tag(name: str, *content: str, kind: str = "") -> _Html:
    inside = "".join(part if isinstance(part, _Html) else escape(part) for part in content)
    attribute = f' class="{kind}"' if kind else ""
    return _Html(f"<{name}{attribute}>{inside}</{name}>")
