"""Adding each kind of source, and transcribing."""

import re
import time
from collections import Counter
from contextlib import ExitStack

from . import documents, inputs
from .asking import expect_cells
from .lecturer import TERM
from .trial import Feature, expect

POLL_S = 0.02
RECOGNISED_SHARE = 0.7
"""Of the words that eSpeak NG says or a slide shows."""
BOTH_WAYS = ("length", "files")


def add(trial, path):
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    trial.timed(
        python=lambda library: library.add(path), command=["add", path], http=lambda c: _upload(c, files)
    )


def _upload(client, paths):
    with ExitStack() as stack:
        client.post("/uploads", files=[("files", stack.enter_context(path.open("rb"))) for path in paths])
    while any(job["state"] in ("waiting", "working") for job in client.get("/jobs").json()):
        time.sleep(POLL_S)


def expect_ready(trial, count):
    states = Counter(source.state for source in trial.library.sources())
    expect(states == {"ready": count}, f"{count} ready sources, and not {states}")


def expect_most(text, found):
    wanted, got = (Counter(re.findall(r"\w+", each.lower())) for each in (text, found))
    share = (wanted & got).total() / wanted.total()
    expect(share >= RECOGNISED_SHARE, f"most of the words, and not {share:.0%}")


def _add_documents(trial):
    add(trial, trial.inputs.documents)
    expect_ready(trial, trial.inputs.sources)


def add_words(trial):
    _add_documents(trial)
    expect(len(trial.library.search(TERM)) == trial.inputs.lecturer.terms, f"to find every {TERM}")


def add_tables(trial):
    _add_documents(trial)
    expect_cells(trial, [trial.library.ask(question).to_json() for question in trial.inputs.answers])


def add_recordings(trial, on_screen=False):
    _add_documents(trial)
    library = trial.library
    texts = (library.transcript(source, on_screen=on_screen).text for source in library.sources())
    expect_most(trial.inputs.text, " ".join(texts))


def add_videos(trial):
    add_recordings(trial, on_screen=True)


def add_again(trial):
    folder, count = trial.inputs.documents, trial.inputs.sources
    said = trial.timed(
        python=lambda library: f"{len(library.add(folder).unchanged)} unchanged", command=["add", folder]
    )
    expect(said.strip() == f"{count} unchanged", f"{count} unchanged, and not {said}")


def add_one_more(trial):
    add(trial, trial.inputs.folder / "extra.srt")
    expect_ready(trial, trial.inputs.sources + 1)


def transcribe(trial):
    files = trial.inputs.files
    heard = trial.timed(
        python=lambda library: " ".join(library.transcribe(file).text for file in files),
        command=["transcribe", *files],
    )
    expect_most(trial.inputs.text, heard)


def _new(name, title, run, maker, grows=BOTH_WAYS):
    return Feature(name, title, run, maker, grows, added=False, repeats=False)


def _words(name, title, *kind, grows=("length",)):
    return _new(name, title, add_words, inputs.written(*kind), grows)


FEATURES = [
    _words("add-srt", "Add SRT captions", documents.srt, ".srt", 10, "min", grows=BOTH_WAYS),
    _words("add-rolling", "Add YouTube's captions", documents.rolling_vtt, ".vtt", 5, "min"),
    _words("add-ttml", "Add TTML captions", documents.ttml, ".ttml", 5, "min"),
    _words("add-json", "Add Whisper's JSON", documents.whisper_json, ".json", 5, "min"),
    _words("add-pasted", "Add a pasted transcript", documents.pasted, ".txt", 5, "min"),
    _words("add-markdown", "Add Markdown", documents.markdown, ".md", 6, "sections"),
    _words("add-pdf", "Add a PDF", documents.pdf, ".pdf", 20, "pages"),
    _words("add-pptx", "Add PowerPoint", documents.pptx, ".pptx", 15, "slides"),
    _new("add-csv", "Add CSV", add_tables, inputs.tables(".csv", 5000)),
    _new("add-xlsx", "Add a workbook", add_tables, inputs.tables(".xlsx", 5000), ("length",)),
    _new("add-sqlite", "Add a database", add_tables, inputs.tables(".sqlite", 5000), ("length",)),
    _new("add-recording", "Add a recording", add_recordings, inputs.recordings(30), ("length",)),
    _new("add-video", "Read a video's slides", add_videos, inputs.videos, ("length",)),
    Feature("add-again", "Add again, unchanged", add_again, inputs.course, ("files",)),
    Feature("add-one", "Add one more lecture", add_one_more, inputs.course, ("files",), repeats=False),
    _new("transcribe", "Transcribe", transcribe, inputs.recordings(30), ("length",)),
    _new("transcribe-clips", "Transcribe clips", transcribe, inputs.recordings(4), ("files",)),
]
