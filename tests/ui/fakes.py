"""Stand-ins for the window's workers, and a stored answer that has one of everything."""

import time
from dataclasses import asdict, replace

from desktop.agent.events import Draft, Finished
from desktop.agent.trace import Answer, Call, Citation, Evidence, Execution, InputMessage, Round
from desktop.app.models import speed
from desktop.evaluation.model_check import CHECK_QUESTIONS
from desktop.evaluation.questions import read_questions
from desktop.index.results import Candidate, Stage
from desktop.index.text.sentences import sentences
from desktop.phrases import Phrase
from tests.fakes import HashEmbedder, ScriptedModel, scripted_engine

BUILT = "The lighthouse at Skerry Point was built by Edmund Harrow in 1841."


def engine_without_vectors(library):
    """Spares a test that is not about embedding the seconds that LanceDB takes to import."""
    engine = scripted_engine(library)
    engine.embedder = lambda: None
    return engine


def halting_engine(library):
    """Halts in the middle of writing an answer, until the library has a file called "go on"."""
    engine = scripted_engine(library)

    def ask(*arguments, events=engine.ask):
        for event in events(*arguments):
            yield event
            is_writing = isinstance(event, Draft) and " " in event.text
            while is_writing and not (library.folder / "go on").exists():
                time.sleep(0.02)

    engine.ask = ask
    return engine


def telling_engine(library):
    """Answers with what it was asked with."""

    def ask(question, options, history, _cancelled, _warming):
        told = {"options": asdict(options), "history": [turn.question for turn in history]}
        yield Finished(Answer(question, "Told.", "answered", notice=repr(told)))

    engine = engine_without_vectors(library)
    engine.ask = ask
    return engine


class WishingModel(ScriptedModel):
    """Says what it was told to do. Told "slowly", it then waits until it is stopped."""

    def stream(self, request, cancelled):
        completion = yield from super().stream(request, cancelled)
        while "slowly" in completion.text and not cancelled():
            time.sleep(0.02)
        return completion

    def _next_reply(self, request):
        return f"You wish: {request.messages[-1].content.splitlines()[-1]}"


def explaining_engine(library):
    engine = engine_without_vectors(library)
    engine.reader_of = lambda _book: WishingModel()
    return engine


class QuizModel(ScriptedModel):
    """Drafts a question about a passage's first sentence, but misquotes the one on the storm."""

    def _next_reply(self, request):
        text = request.messages[-1].content.split("\n\n")[-1]
        quote = text[slice(*sentences(text)[0])].replace("November", "June")
        *words, last = quote.split()
        return f"Quote: {quote}\nAnswer: {last}\nQuestion: What ends “{' '.join(words[:4])}”?"


class DriverJudgingAgent:
    """Knows the bundled questions' answers, and gives them only with the native driver."""

    def warm(self, language, options):
        return iter(())

    def ask(self, question, options, history, cancelled):
        known = next(q for q in read_questions(CHECK_QUESTIONS) if q.question == question)
        said = known.answers[0] if known.answers and options.driver == "native" else "No idea."
        yield Finished(Answer(question, said, "answered"))


def evaluated_engine(library):
    engine = engine_without_vectors(library)
    model = QuizModel(languages=("en",), grammar=False)
    model.spec = replace(model.spec, name=engine.chat_name)
    engine.chat_model = lambda: model
    engine.agent_for = lambda _library, threshold: DriverJudgingAgent()
    return engine


def measure(model):
    if model.spec.role == "chat":
        return speed.chat_speed(ScriptedModel("Hi", "A retelling. " * 3, pause=0.002))
    return speed.embedder_speed(HashEmbedder())


def citation_of(library, name, quote, id_="S1"):
    book = library.find(name)
    start = library.text(book).index(quote)
    page = library.content.page_at(book.id, start)
    place = (id_, book.title, book.id, book.file, book.revision, "The Light", page)
    return Citation(*place, start, start + len(quote), quote)


def answer_citing(citation, question="Who built it?"):
    return Answer(question, f"It is so [{citation.id}].", "answered", (citation,))


def full_answer(library):
    cited = citation_of(library, "keeper.md", BUILT)
    rows = Citation("D1", "books", 0, "", "", "", None, 0, 0, "language | count\nen | 2")
    place = {key: value for key, value in asdict(cited).items() if key != "quote"}
    pear = library.content.passage_ids(library.find("orchard.md").id)[0]
    stages = (
        Stage("keyword", 200, 4, "lighthous"),
        Stage("a stage to come", 12, 150, "", (Candidate(pear, 0.5, "Pears", "below the top 5"),)),
    )
    searched = Round(
        1,
        (InputMessage("system", "Be exact.", True), InputMessage("user", "Who built it?", False)),
        "I need the builder.",
        (Call("search_knowledge", {"query": "builder"}),),
        "<tool_call>…</tool_call>",
        (Execution(1, "search_knowledge", 200, stages, ("S1",)),),
        f"[S1] {BUILT}",
        ms=1200,
        prompt_tokens=500,
        cached_tokens=420,
        output_tokens=30,
        outcome=Phrase("went_on", new=1, left=5),
    )
    text = "Harrow built it [S1]. He was rich.\n\n| Language | Books |\n|---|---|\n| en | 2 [D1] |"
    return Answer(
        "Who built it?",
        text,
        "partial",
        (cited, rows),
        (Evidence(**place, text=BUILT, call=1),),
        (searched, Round(2, ms=800, outcome=Phrase("answered"))),
        unsupported=("He was rich.",),
    )
