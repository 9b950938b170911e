"""No wording of a question, a book or an answer chooses the course, or refuses for the model."""

import pytest

from tests.fakes import ScriptedModel, add_text, answer_of, searching

CASES = [
    ("Harrow sold the farm to Peter Lund.", "Who bought Harrow's farm?", "Peter Lund"),
    ("Harrow built the lighthouse.", "I don't remember who built the lighthouse.", "Harrow did"),
    ("The lighthouse was built in 1841.", "Was the lighthouse built before 1900?", "Yes, in 1841"),
    ("Nobody knew how the fire began.", "How did the fire begin?", "The cause was unknown"),
    ("Roylott died of the snake's bite.", "Did Holmes shoot Roylott?",
     "The book does not say that Holmes shot him. He died of the snake's bite"),
    ("The moon draws the tides.", "What causes the tides?", "The moon"),
    ("Ahab was captain of the Pequod.", "Name the captain of the Pequod", "Ahab"),
    ("The power of habit is great.", "What is said of the power of habit?", "It is great"),
    ("The winter of 1726 was hard.", "How was the winter of 1726?", "It was hard"),
    ("Harrow (mayor 1841–1845) was born in 1790.", "When was Harrow born?", "In 1790"),
    ("Franklin: the Spectator changed my life.", "What book does Franklin say changed his life?",
     "The Spectator"),
    ("曹操写了两本书。", "我有个问题，曹操写了几本书？", "两本"),
    ("县令开仓放粮，乡民都很感激。", "乡民对县令如何？", "百姓十分感激，说千万不要忘记他"),
]  # fmt: skip


@pytest.mark.parametrize("course", ["native", "stepwise", "fixed"])
@pytest.mark.parametrize(("text", "question", "said"), CASES)
def test_one_search_and_the_models_own_answer(library, tmp_path, course, text, question, said):
    add_text(library, tmp_path / "book.txt", text)
    said += " [S1]"
    replies = (said,) if course == "fixed" else (searching(question), said)
    options = {"flow": course} if course == "fixed" else {"driver": course}
    answer = answer_of(library, ScriptedModel(*replies), question, **options)
    assert (answer.answer, answer.confidence) == (said, "sure")
    calls = [(call.name, call.arguments) for round_ in answer.rounds for call in round_.calls]
    assert calls == [("search_knowledge", {"query": question})]
