"""Doubts, corrections and suggestions."""

from . import inputs
from .documents import DOUBT_EVERY
from .lecturer import MISHEARD, TERM
from .trial import Feature, expect

BOTH_WAYS = ("files", "length")


def _expect_every_place(trial, changes):
    count = trial.inputs.lecturer.mishearings
    expect(len(changes) == count, f"{count} places, and not {len(changes)}")


def doubts(trial):
    moments = trial.timed(python=lambda library: library.doubts(), command=["doubts", "--json"])
    first = [moment for moment in moments if moment["source"].endswith("/lecture1.json")]
    words = trial.library.transcript("lecture1.json").words
    expect(len(first) == len(words[::DOUBT_EVERY]), "every doubtful word")


def correct(trial):
    source = trial.library.source("lecture1.json")
    at = [word.text for word in trial.library.transcript(source).words].index(f"{MISHEARD},")
    edit = {"words": [at, at + 1], "text": f"{TERM},"}
    trial.timed(
        python=lambda library: library.correct(source.id, at, at + 1, edit["text"]),
        command=["correct", source.name, MISHEARD, TERM, "--nth", 1],
        http=lambda client: client.post(f"/sources/{source.id}/corrections", json=edit),
    )
    expect(trial.library.transcript(source).words[at].text == edit["text"], "the word to be corrected")
    trial.library.undo()


def _replace(trial, preview):
    asked = {"old": MISHEARD, "new": TERM, "preview": preview}
    made = trial.timed(
        python=lambda library: library.replace(**asked),
        command=["replace", MISHEARD, TERM, "--json", *["--apply"] * (not preview)],
        http=lambda client: client.post("/replacements", json=asked).json(),
    )
    _expect_every_place(trial, made["changes"])


def preview(trial):
    _replace(trial, preview=True)


def replace(trial):
    _replace(trial, preview=False)
    expect(not trial.library.search(MISHEARD), f"no {MISHEARD} to be left")


def list_corrections(trial):
    if not trial.library.corrections():
        trial.library.replace(MISHEARD, TERM)
    (made,) = trial.timed(
        python=lambda library: library.corrections(),
        command=["corrections", "--json"],
        http=lambda client: client.get("/corrections").json(),
    )
    _expect_every_place(trial, made["changes"])


def undo(trial):
    made = trial.library.replace(MISHEARD, TERM)
    trial.timed(
        python=lambda library: library.undo(),
        command=["undo"],
        http=lambda client: client.delete(f"/corrections/{made.id}"),
    )
    _expect_every_place(trial, trial.library.search(MISHEARD))


def suggest(trial):
    found = trial.timed(
        python=lambda library: library.suggestions(),
        command=["suggest", "--json"],
        http=lambda client: client.get("/suggestions").json(),
    )
    planted = (each for each in found if (each["old"], each["new"]) == (MISHEARD, TERM))
    _expect_every_place(trial, [change for each in planted for change in each["changes"]])


FEATURES = [
    Feature("doubts", "List doubtful words", doubts, inputs.course, BOTH_WAYS),
    Feature("correct", "Correct a word", correct, inputs.course, ("length", "files")),
    Feature("preview", "Preview a replacement", preview, inputs.course, BOTH_WAYS),
    Feature("replace", "Replace everywhere", replace, inputs.course, BOTH_WAYS, repeats=False),
    Feature("corrections", "List corrections", list_corrections, inputs.course, BOTH_WAYS),
    Feature("undo", "Undo a replacement", undo, inputs.course, ("files",), repeats=False),
    Feature("suggest", "Suggest corrections", suggest, inputs.course, BOTH_WAYS),
]
