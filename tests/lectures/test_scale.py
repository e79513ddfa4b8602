"""A library large enough to be narrowed and indexed: the example course among generated lectures."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from caption_files import srt
from reportlab.pdfgen.canvas import Canvas

from quoth import Library, UsageError
from quoth.corrections import corrector, suggest
from quoth.lectures.index import backfill, sharding
from quoth.lectures.model_sets import ENGLISH
from quoth.lectures.retrieve.narrowing import Narrower
from quoth.lectures.retrieve.nearest import Nearest
from quoth.lectures.retrieve.retriever import Retriever
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.types.source import Kind

ROOT = Path(__file__).parents[2]
HOURS = 60
QUESTIONS = {
    "What is the impulse response?": "a single click",
    "how do I get rid of mains hum": "notch filter",
    "What is dither?": "noise added on purpose",
}


@pytest.fixture(scope="module", autouse=True)
def small_shards():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharding, "INDEXED_ABOVE", 10_000)
        patch.setattr(sharding, "SHARD_PASSAGES", 10_000)
        yield


@pytest.fixture(scope="module")
def built(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("campus") / "library"
    course = examples / "course/week2", examples / "course/notes.md", ROOT / "training/courses/biology"
    with Library(folder) as library:
        library.add(*course)
        runpy.run_path(str(ROOT / "benchmarks/filler.py"))["fill"](folder, HOURS)
        library.add(*course)
    return folder


@pytest.fixture
def campus(built, tmp_path):
    with Library(shutil.copytree(built, tmp_path / "campus")) as library:
        yield library


@pytest.fixture
def scanned(monkeypatch):
    """For each search, how many sources had all their vectors read."""
    counts, scan = [], Nearest.scanned
    monkeypatch.setattr(Nearest, "scanned", lambda *given: counts.append(len(given[1])) or scan(*given))
    return counts


def shard_files(library):
    return sorted((library.folder / "index").glob("*.usearch"))


def answers_all(library):
    return all(said in library.ask(question).answers[0].text for question, said in QUESTIONS.items())


def test_the_index_finds_what_exact_search_finds(campus, scanned):
    assert len(shard_files(campus)) == 2
    assert answers_all(campus)
    assert scanned == [0, 0, 0]

    store = Store(campus.folder)
    everything, shared = Corpus.of(store), 0
    for question in QUESTIONS:
        approximate, exact = (
            set(Retriever(store).retrieve(question, "en", corpus, ENGLISH).passages[:10])
            for corpus in (everything, everything.among(everything.ids))
        )
        shared += len(approximate & exact)
    assert shared >= 28
    assert max(scanned) == len(everything)


def test_a_scoped_question_is_answered_as_if_the_rest_were_not_there(campus, library, examples):
    library.add(examples / "course/week2")
    for question in [*QUESTIONS, "what is convoltuion used for"]:
        alone, among = (each.ask(question, within="week2").answers for each in (library, campus))
        assert [(a.text, a.confidence) for a in among] == [(a.text, a.confidence) for a in alone]


def test_what_is_hidden_or_removed_is_not_found_through_the_index(campus, scanned):
    campus.publish(campus.sources("filler"))
    reply = campus.ask("What is the impulse response?", published_only=True)
    assert reply.answers and all(answer.source.startswith("filler/") for answer in reply.answers)
    assert scanned == [0]
    campus.remove("filters.mp3")
    assert "week2/filters.mp3" not in {a.source for a in campus.ask("What is the impulse response?").answers}


def test_a_new_or_corrected_lecture_is_found_before_and_after_it_is_indexed(campus, course, monkeypatch):
    (course / "zoo.srt").write_text(srt("A walrus uses its tasks to haul itself onto the ice."))
    before = shard_files(campus)
    campus.add(course)
    campus.replace("tasks", "tusks", within="zoo.srt")
    assert "tusks" in campus.ask("How does a walrus get out of the water?").answers[0].text
    assert shard_files(campus) == before

    monkeypatch.setattr(sharding, "ADDED_AT_LEAST", 1)
    campus.add(course)
    store = Store(campus.folder)
    assert store.vectors.listing(ENGLISH.embedder_id, Corpus.of(store).ids)["shard"].all()
    assert len(shard_files(campus)) == 2 and shard_files(campus) != before
    assert "tusks" in campus.ask("How does a walrus get out of the water?").answers[0].text


@pytest.mark.parametrize("damage", [lambda old: old[:1000], lambda old: old[:-99_999] + b"\xff" * 99_999])
def test_a_lost_or_damaged_index_changes_no_answer_and_is_built_again(campus, course, damage):
    assert answers_all(campus)
    lost, damaged = shard_files(campus)
    lost.unlink()
    damaged.write_bytes(damage(damaged.read_bytes()))
    assert answers_all(campus)
    campus.add(course)
    shards = Store(campus.folder).shards
    assert shards.all() and all(map(shards.content, shards.all()))
    assert {file.name for file in shard_files(campus)} == {shard.file for shard in shards.all()}


def test_check_finds_a_shard_that_changed_within(library, course, monkeypatch):
    monkeypatch.setattr(sharding, "INDEXED_ABOVE", 0)
    monkeypatch.setattr(sharding, "ADDED_AT_LEAST", 1)
    (course / "zoo.srt").write_text(srt("The walrus has two tusks."))
    library.add(course)
    (file,) = shard_files(library)
    file.write_bytes(bytes(file.stat().st_size))
    assert "was damaged" in library.check(models=False).repaired[0]
    assert not library.check(models=False).repaired and len(shard_files(library)) == 1

    (course / "zoo.srt").unlink()
    library.add(course)
    assert not shard_files(library)


def test_corrections_and_suggestions_past_the_limit_need_a_scope(campus, monkeypatch):
    for module in (corrector, suggest):
        monkeypatch.setattr(module, "MAX_WORDS_AT_ONCE", 20_000)
    for call in (lambda: campus.replace("the", "a"), campus.suggestions):
        with pytest.raises(UsageError, match="--in"):
            call()
    assert campus.suggestions("week2") == []
    assert campus.replace("notch", "band-stop", within="week2").changes


def test_a_phrase_is_found_among_common_words(campus):
    assert [moment.source for moment in campus.search('"when we feed it a single click"')] == [
        "week2/filters.mp3"
    ]
    assert len(campus.search("the", limit=5)) == 5


def test_a_large_library_is_indexed_for_other_languages_only_when_asked(library, examples, monkeypatch):
    monkeypatch.setattr(backfill, "MAX_BACKFILL_PASSAGES", 1)
    library.add(examples / "course/week2")
    question = "Che cos'è la frequenza di taglio di un filtro?"
    with pytest.raises(UsageError, match="--multilingual"):
        library.ask(question)
    library.add(examples / "course/week2", multilingual=True)
    assert "half of the power" in library.ask(question).answers[0].text


def test_unindexed_slides_do_not_keep_back_an_answer_from_speech(library, course, monkeypatch):
    monkeypatch.setattr(backfill, "MAX_BACKFILL_PASSAGES", 0)
    lava = "La lava è la roccia fusa che esce dal cratere durante un'eruzione."
    (course / "vulcani.srt").write_text(srt("Oggi parliamo dei vulcani e della loro storia.", lava), "utf-8")
    deck = Canvas(str(course / "deck.pdf"))
    deck.drawString(40, 600, "This is the list of all the readings for the week, and it is long.")
    deck.save()
    library.add(course)
    assert lava in library.ask("Che cos'è la lava?").answers[0].text
    with pytest.raises(UsageError, match="--multilingual"):
        library.ask("Chi ha vinto il campionato di calcio?")


def test_short_clips_are_narrowed_to_a_course_s_worth(library):
    store, random = Store(library.folder), np.random.default_rng(0)
    with store.writing():
        for number in range(2500):
            clip = store.sources.insert(library.folder / f"{number}.srt", str(number), Kind.CAPTIONS)
            store.vectors.put(clip, "model", random.standard_normal((5, 8), np.float32))
    listing = store.vectors.listing("model", Corpus.of(store).ids)
    asked = store.vectors.of_source(1234)["model"][0]
    narrowed = Narrower(store).narrowed(listing, asked, (), exact=False)
    assert 1234 in narrowed["source"] and narrowed["passages"].sum() == 5000


def test_the_index_can_be_loaded_before_any_model():
    program = "from quoth.store.neighbours import Graph; Graph(); import quoth.models.runtime"
    subprocess.run([sys.executable, "-c", program], check=True)
