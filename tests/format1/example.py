"""The example of the first released docs/api.md, which has to run unchanged."""

from pathlib import Path

from desktop.app import Draft, Finished, RoundUpdated, Shuwen

Path("light.txt").write_text("The lighthouse at Skerry Point was built by Edmund Harrow.", "utf-8")

with Shuwen("my-library") as shuwen:
    for added in shuwen.add("light.txt"):
        print(added.path.name, added.error or "is in the library")

    for hit in shuwen.search("lighthouse", top=3):
        print(f"{hit.file}, {hit.start} to {hit.end}: {hit.text}")

    for event in shuwen.ask("Who built the lighthouse?"):
        if isinstance(event, RoundUpdated) and event.round.outcome:
            print(f"Round {event.round.number}:", *(call.name for call in event.round.calls))
        elif isinstance(event, Draft):
            print("So far:", event.text)
        elif isinstance(event, Finished):
            answer = event.answer

    print(f"{answer.status}: {answer.answer}")
    for citation in answer.citations:
        print(f"[{citation.id}] {citation.book}: {citation.quote}")
        assert shuwen.text(citation.book_id)[citation.start : citation.end] == citation.quote
