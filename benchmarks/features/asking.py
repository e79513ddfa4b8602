"""Questions and searches."""

import json

from . import documents, inputs
from .inputs import SPOKEN_FACT, write_rows
from .lecturer import TERM
from .trial import Feature, expect

ANSWERED_SHARE = 0.75
"""Of the questions about planted facts, which are easy."""
MAX_MOMENTS = 500
"""That HTTP returns."""
BOTH_WAYS = ("files", "length")


def _post_question(client, question, **options):
    return client.post("/ask", json={"question": question, **options}).json()


def _finds(reply, fact):
    return any(fact.name in answer["text"] for answer in reply["answers"])


def _ask(trial, question):
    return trial.timed(
        python=lambda library: library.ask(question),
        command=["ask", question, "--json"],
        http=lambda client: _post_question(client, question),
    )


def _ask_each(trial, questions):
    batch = write_rows(trial.scratch / "batch.jsonl", ({"id": q, "question": q} for q in questions))
    return trial.timed(
        python=lambda library: [library.ask(question) for question in questions],
        command=["ask", "--batch", batch],
        http=lambda client: [_post_question(client, question) for question in questions],
    )


def ask(trial):
    fact = trial.inputs.lecturer.facts[0]
    expect(_finds(_ask(trial, fact.question), fact), f"an answer about {fact.name}")


def ask_within(trial):
    fact, source = trial.inputs.lecturer.facts[0], trial.library.source("lecture1.json")
    reply = trial.timed(
        python=lambda library: library.ask(fact.question, within="lecture1"),
        command=["ask", fact.question, "--in", "lecture1", "--json"],
        http=lambda client: _post_question(client, fact.question, sources=[source.id]),
    )
    expect({answer["source_id"] for answer in reply["answers"]} == {source.id}, "answers from one lecture")
    expect(_finds(reply, fact), f"an answer about {fact.name}")


def ask_in_spanish(trial):
    fact = trial.inputs.lecturer.facts[0]
    expect(_finds(_ask(trial, f"¿Qué se dice de {fact.name} en el curso?"), fact), f"to find {fact.name}")


def ask_aloud(trial):
    sound = trial.inputs.folder / "question.wav"
    reply = trial.timed(
        python=lambda library: library.ask(library.hear(sound)),
        command=["ask", "--audio", sound, "--json"],
        http=lambda c: _post_question(c, c.post("/hear", content=sound.read_bytes()).json()["question"]),
    )
    expect(_finds(reply, SPOKEN_FACT), f"an answer about a {SPOKEN_FACT.name}, to {reply['question']!r}")


def ask_batch(trial):
    facts = trial.inputs.lecturer.facts
    replies = _ask_each(trial, [fact.question for fact in facts])
    right = sum(_finds(reply, fact) for reply, fact in zip(replies, facts, strict=True))
    expect(right >= ANSWERED_SHARE * len(facts), f"most answers to be right, and not {right} of {len(facts)}")


def expect_cells(trial, replies):
    for reply, cell in zip(replies, trial.inputs.answers.values(), strict=True):
        rows = reply["answers"] and reply["answers"][0].get("rows")
        expect(rows and rows[0][0] == cell, f"{cell!r} in {reply}")


def ask_tables(trial):
    expect_cells(trial, _ask_each(trial, list(trial.inputs.answers)))


def search(trial):
    moments = trial.timed(
        python=lambda library: library.search(TERM),
        command=["search", TERM, "--json"],
        http=lambda c: c.post("/search", json={"words": TERM, "limit": MAX_MOMENTS}).json()["moments"],
    )
    count = trial.inputs.lecturer.terms
    expect(len(moments) in (count, min(count, MAX_MOMENTS)), f"{count} moments, and not {len(moments)}")


def mcp_session(trial):
    fact, results = trial.inputs.lecturer.facts[0], {}
    calls = {
        "list_sources": {},
        "ask": {"question": fact.question},
        "search": {"words": fact.name},
        "read_transcript": {"source": "lecture1.json"},
    }

    def talk(requests, responses):
        def send(method, **message):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **message}), file=requests, flush=True)
            return "id" in message and json.loads(responses.readline())["result"]

        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "", "version": ""},
        }
        send("initialize", id=0, params=hello)
        send("notifications/initialized")
        for tool, arguments in calls.items():
            result = send("tools/call", id=tool, params={"name": tool, "arguments": arguments})
            results[tool] = result["structuredContent"]

    trial.timed(command=["mcp"], talk=talk)
    expect(results.pop("list_sources")["total"] == trial.inputs.sources, "every source")
    expect(all(fact.name in json.dumps(result) for result in results.values()), f"{fact.name} from each tool")


_LECTURE = inputs.written(documents.srt, ".srt", 5, "min")
FEATURES = [
    Feature("ask", "Ask", ask, inputs.course, BOTH_WAYS),
    Feature("ask-within", "Ask one lecture", ask_within, inputs.course, BOTH_WAYS),
    Feature("ask-aloud", "Ask aloud", ask_aloud, inputs.course, ("files",)),
    Feature(
        "ask-spanish", "Ask in Spanish, the first time", ask_in_spanish, _LECTURE, ("files",), repeats=False
    ),
    Feature("ask-batch", "Ask a batch", ask_batch, inputs.labelled_course, ("files",), repeats=False),
    Feature(
        "ask-tables",
        "Ask tables five questions",
        ask_tables,
        inputs.tables(".csv", 5000),
        ("length", "files"),
    ),
    Feature("search", "Search", search, inputs.course, BOTH_WAYS),
    Feature("mcp", "Call each MCP tool", mcp_session, inputs.course, ("files",)),
]
