"""Translates the words that the page shares with the exported report."""

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication

WORDS = (
    QT_TRANSLATE_NOOP("Evaluation", "Evaluation"),
    QT_TRANSLATE_NOOP("Evaluation", "Questions"),
    QT_TRANSLATE_NOOP("Evaluation", "Agent"),
    QT_TRANSLATE_NOOP("Evaluation", "Fixed flow"),
    QT_TRANSLATE_NOOP("Evaluation", "No chat model"),
    QT_TRANSLATE_NOOP("Evaluation", "Right answers"),
    QT_TRANSLATE_NOOP("Evaluation", "Right, and shown as sure"),
    QT_TRANSLATE_NOOP("Evaluation", "Wrong, but shown as sure"),
    QT_TRANSLATE_NOOP("Evaluation", "Shown as unsure"),
    QT_TRANSLATE_NOOP("Evaluation", "Says what a reference says"),
    QT_TRANSLATE_NOOP("Evaluation", "Overlap with the references"),
    QT_TRANSLATE_NOOP("Evaluation", "Evidence complete"),
    QT_TRANSLATE_NOOP("Evaluation", "Scoring points found"),
    QT_TRANSLATE_NOOP("Evaluation", "Scoring points named"),
    QT_TRANSLATE_NOOP("Evaluation", "Right refusals"),
    QT_TRANSLATE_NOOP("Evaluation", "Wrong refusals"),
    QT_TRANSLATE_NOOP("Evaluation", "Cited and not marked"),
    QT_TRANSLATE_NOOP("Evaluation", "Tool calls"),
    QT_TRANSLATE_NOOP("Evaluation", "Tokens read"),
    QT_TRANSLATE_NOOP("Evaluation", "Tokens written"),
    QT_TRANSLATE_NOOP("Evaluation", "Seconds"),
    QT_TRANSLATE_NOOP("Evaluation", "all"),
    QT_TRANSLATE_NOOP("Evaluation", "single"),
    QT_TRANSLATE_NOOP("Evaluation", "bridge"),
    QT_TRANSLATE_NOOP("Evaluation", "comparison"),
    QT_TRANSLATE_NOOP("Evaluation", "open"),
    QT_TRANSLATE_NOOP("Evaluation", "cross"),
    QT_TRANSLATE_NOOP("Evaluation", "unanswerable"),
    QT_TRANSLATE_NOOP("Evaluation", "table"),
    QT_TRANSLATE_NOOP("Evaluation", "summary"),
    QT_TRANSLATE_NOOP("Evaluation", "never"),
    QT_TRANSLATE_NOOP("Evaluation", "median {0}"),
    QT_TRANSLATE_NOOP("Evaluation", "Input"),
    QT_TRANSLATE_NOOP("Evaluation", "Thinking"),
    QT_TRANSLATE_NOOP("Evaluation", "Calls"),
    QT_TRANSLATE_NOOP("Evaluation", "Execution"),
    QT_TRANSLATE_NOOP("Evaluation", "Result"),
    QT_TRANSLATE_NOOP("Evaluation", "Accepted answers: {0}"),
    QT_TRANSLATE_NOOP("Evaluation", "{0} · call budget {1} · {2} of {3} answers"),
    QT_TRANSLATE_NOOP(
        "Evaluation",
        "Right answers, the agent's less the fixed flow's: {0} points (95% interval: {1}).",
    ),
    QT_TRANSLATE_NOOP("Evaluation", "The thin lines and the ranges are 95% confidence intervals."),
    QT_TRANSLATE_NOOP("Evaluation", "The call at which the agent's evidence became complete"),
    QT_TRANSLATE_NOOP(
        "Evaluation", "Too few questions had complete evidence to recommend a call budget."
    ),
    QT_TRANSLATE_NOOP(
        "Evaluation",
        "Recommended call budget: {0}. It covers 95% of the completed, with a call to spare.",
    ),
)


def word(text: str) -> str:
    """Any other text, such as a question type of the user's own, stays as it is."""
    return QCoreApplication.translate("Evaluation", text) if text in WORDS else text
