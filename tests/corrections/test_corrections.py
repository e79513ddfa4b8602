import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from caption_files import srt
from hypothesis import given
from hypothesis import strategies as st

from quoth import ConflictError, UsageError, progress
from quoth.corrections.replace import may_hold, rewrites
from quoth.lectures.index import anchoring
from quoth.lectures.index.revising import Revised
from quoth.types.transcript import Sentence, Word, text_of, words_of

LINES = [
    "Today we write our first program in List, which is a small language.",
    "A list holds its items in order, and (List) prints them in brackets.",
    "The I can value of a matrix tells how far it stretches a vector.",
    "Listen: List's syntax is simple, unlike that of C++ or C.",
]


@pytest.fixture
def talk(library, course):
    (course / "talk.srt").write_text(srt(*LINES))
    library.add(course)
    return course / "talk.srt"


def place(library, text, source="talk"):
    words, wanted = [word.text for word in library.transcript(source).words], text.split()
    first = next(at for at in range(len(words)) if words[at : at + len(wanted)] == wanted)
    return first, first + len(wanted)


def fix(library, old, new, source="talk"):
    return library.correct(source, *place(library, old, source), new)


def test_a_correction_keeps_its_times_and_is_found_at_once(library, talk):
    before = library.transcript("talk").words
    first, end = place(library, "I can value")
    (change,) = fix(library, "I can value", "eigenvalue").changes
    after = library.transcript("talk").words
    assert after[first][:3] == ("eigenvalue", before[first].start, before[end - 1].end)
    assert after[:first] + after[first + 1 :] == before[:first] + before[end:]
    assert (change.old, change.words) == ("I can value", range(first, first + 1))
    assert library.search("eigenvalue") and not library.search('"I can value"')
    assert "The eigenvalue of a matrix" in library.ask("What does an eigenvalue tell?").answers[0].text
    assert "eigenvalue" in library.export("talk", "vtt")


def test_the_other_words_of_an_edited_line_keep_their_own_times(library, talk):
    before = {word.text: word for word in library.transcript("talk").words}
    fix(library, LINES[2], "So the eigenvalue of a matrix tells how much it stretches a vector!")
    after = {word.text: word for word in library.transcript("talk").words}
    assert [after[text] for text in ("matrix", "stretches")] == [before["matrix"], before["stretches"]]
    assert after["much"].start == before["far"].start


def test_only_the_passages_that_changed_are_embedded_again(library, course):
    lines = [f"Point number {number} is that a walrus has two long tusks." for number in range(80)]
    (course / "talk.srt").write_text(srt(*lines))
    library.add(course)
    steps = []
    with progress.reporting_to(steps.append):
        fix(library, "number 7", "number seven, which is really my favourite of them all,")
    assert 1 <= steps[-1].total <= 3
    assert not library.check(models=False).repaired


def test_a_stale_or_impossible_correction_changes_nothing(library, talk):
    first, end = place(library, "I can value")
    fix(library, "our first", "a")
    with pytest.raises(ConflictError):
        library.correct("talk", first, end, "eigenvalue", expected="I can value")
    for arguments in [(-1, 2, "x"), (5, 4, "x"), (0, 999, "x"), (3, 3, " "), (0, 1, "x" * 5001)]:
        with pytest.raises(UsageError):
            library.correct("talk", *arguments)
    assert len(library.corrections()) == 1


def test_words_can_be_inserted_and_deleted(library, talk):
    library.correct("talk", 0, 0, "Hello.\x00\n")
    fix(library, LINES[1], "")
    assert library.transcript("talk").text == " ".join(["Hello.", LINES[0], *LINES[2:]])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("List", "Lisp", ["Lisp,", "(Lisp)", "Lisp's"]),
        ("list", "row", ["row,", "row", "(row)", "row's"]),
        ("a list", "one row", ["One row"]),
        ("C", "Go", ["Go."]),
        ("i can  value", "eigenvalue", ["eigenvalue"]),
        ("is.", "x", []),
    ],
)
def test_a_preview_has_whole_words_with_their_punctuation(library, talk, old, new, expected):
    assert [change.new for change in library.replace(old, new, preview=True).changes] == expected
    assert library.transcript("talk").text == " ".join(LINES) and not library.corrections()


def test_a_replacement_across_the_course_is_undone_as_one(library, talk, course):
    (course / "other.srt").write_text(srt("List is old."))
    library.add(course)
    before = [library.transcript(source) for source in library.sources()]
    made = library.replace("List", "Lisp")
    later = fix(library, "Today we", "We")
    assert len(made.changes) == len(library.search("Lisp")) == 4
    library.undo(made.id)
    assert not library.search("Lisp") and [each.id for each in library.corrections()] == [later.id]
    library.undo()
    assert [library.transcript(source) for source in library.sources()] == before
    with pytest.raises(UsageError, match="no correction"):
        library.undo()


def test_chosen_places_only_are_replaced_while_they_are_current(library, talk):
    places = [(c.source_id, c.words.start) for c in library.replace("List", "Lisp", preview=True).changes]
    library.replace("List", "Lisp", only=places[:1])
    assert len(library.search("Lisp")) == 1
    with pytest.raises(ConflictError):
        library.replace("List", "Lisp", only=places)


def test_a_correction_under_a_later_one_comes_back_when_that_is_undone(library, talk):
    line = fix(library, LINES[2], "The eigen value of a matrix is its stretch.")
    library.replace("eigen value", "eigenvalue")
    with pytest.raises(ConflictError, match="later correction"):
        library.undo(line.id)
    library.undo()
    assert "The eigen value of a matrix is its stretch." in library.transcript("talk").text


def test_corrections_made_at_once_are_all_kept(library, talk):
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(library.replace, ["Today", "items", "matrix", "syntax"], ["Now then", "a b", "", "form"])
        )
    assert len(library.corrections()) == 4
    assert all(
        text in library.transcript("talk").text for text in ["Now then we", "its a b in", "a tells", "form"]
    )


@pytest.mark.parametrize(
    "lines",
    [
        [*["A sentence that was missing from the start."] * 9, *LINES],
        [LINES[2]],
        [LINES[0], "An I can value, of some matrix, tells how far it stretches a vector."],
        [*LINES[:2], LINES[2].replace("I can value", "eigenvalue")],
    ],
)
def test_corrections_survive_edited_captions(library, talk, lines):
    fix(library, "I can value", "eigenvalue")
    talk.write_text(srt(*lines))
    (source,) = library.add(talk.parent).added
    expected = " ".join(lines).replace("I can value", "eigenvalue")
    assert (library.transcript("talk").text, source.warnings) == (expected, ())


def test_a_correction_whose_place_is_gone_waits_and_says_so(library, talk):
    fix(library, "I can value", "eigenvalue")
    other = [*LINES[:2], "The next thing is a short break for some coffee.", LINES[3]]
    talk.write_text(srt(*other))
    (source,) = library.add(talk.parent).added
    assert library.transcript("talk").text == " ".join(other) and "no place for 1" in source.warnings[0]
    talk.write_text(srt(*LINES))
    library.add(talk.parent)
    assert library.search("eigenvalue")


def test_corrections_survive_renaming_and_another_model(library, course, speech):
    shutil.copy(speech, course)
    library.add(course, model="tiny")
    made = library.replace("children", "Vandersloots")
    (course / "talk.m4a").rename(course / "renamed.m4a")
    assert library.add(course, model="base").added
    assert "the Vandersloots go to" in library.transcript("renamed").text
    library.undo(made.id)
    assert "the children go to" in library.transcript("renamed").text


def test_a_corrected_source_is_never_dropped_unasked(library, talk, course):
    fix(library, "I can value", "eigenvalue")
    talk.unlink()
    report = library.add(course)
    assert (len(report.missing), report.removed) == (1, ()) and not library.search("eigenvalue")

    (course / "other.srt").write_text(srt("Something else."))
    library.add(course)
    shutil.copy(course / "other.srt", talk)
    assert not library.add(course).removed and library.source("talk").corrections == 1


def test_the_corrections_of_a_removed_source_come_back_with_it(library, talk, course):
    fix(library, "I can value", "eigenvalue")
    library.remove("talk")
    assert not library.search("eigenvalue") and library.corrections()[0].changes[0].source_id is None
    talk.rename(course / "renamed.srt")
    library.add(course)
    assert library.search("eigenvalue")


def test_confirming_a_doubtful_word_ends_the_doubt(library, course):
    (course / "talk.json").write_text(
        """{"segments": [{"start": 0, "end": 2, "text": "Hello Ada", "words": [
        {"word": "Hello", "start": 0, "end": 1, "probability": 0.9},
        {"word": " Ada", "start": 1, "end": 2, "probability": 0.2}]}]}"""
    )
    library.add(course)
    assert [(moment.text, moment.start) for moment in library.doubts()] == [("Ada", 1)]
    fix(library, "Ada", "Ada")
    assert not library.doubts()


def heard(text):
    return tuple(Word(word, at, at + 1) for at, word in enumerate(text.split()))


@pytest.mark.parametrize(
    ("again", "expected"),
    [
        ("we asked her cuddly Nick off about it today", "we asked her Kotelnikov about it today"),
        ("we asked her about it today", "we asked her Kotelnikov about it today"),
        ("We asked her, Kotelnikoff, about it.", "We asked her, Kotelnikov, about it."),
    ],
)
def test_an_edit_holds_whatever_another_model_hears_there(again, expected):
    first = Revised([Sentence(heard("we asked her cattle nick off about it today"), 0)])
    edits = first.rewritten(1, [(range(3, 6), "Kotelnikov")]).edits
    words = heard(again)
    assert (
        text_of(
            Revised(
                [Sentence(words, 0)],
                anchoring.placed(edits, words, same_file=True, was_heard=True, is_heard=True)[0],
            ).words
        )
        == expected
    )


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("Is it stable, um? Yes.", "Is it stable? Yes."),
        ("Is it stable, um, um? Yes, um.", "Is it stable? Yes."),
        ("Um, it is, um, stable.", "It is, stable."),
        ("Yes. Um. It is (um, they say) stable (um).", "Yes. It is (they say) stable."),
        ('He said "so um" and left', 'He said "so" and left'),
    ],
)
def test_deleting_a_word_keeps_what_ends_or_opens_its_sentence(said, left):
    words = heard(said)
    assert text_of(Revised([Sentence(words, 0)]).rewritten(1, rewrites(words, "um", "")).words) == left


def test_undoing_says_where_a_later_correction_holds(library, talk):
    made = library.replace("List", "Lisp")
    library.replace("in Lisp", "in Scheme")
    undone = library.undo(made.id)
    assert ([change.new for change in undone.held], len(undone.changes)) == (["in Scheme,"], 2)
    assert "in Scheme," in library.transcript("talk").text


NEW_WORDS = st.lists(st.sampled_from(["a", "b.", "cc", "x"]))


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 5), NEW_WORDS)))
def test_any_edits_give_their_text_in_time_order(steps):
    words = heard("a b. cc d e f. a b. g h i j")
    revised = Revised([Sentence(words[at : at + 3], at) for at in range(0, len(words), 3)])
    expected = [word.text for word in words]
    for number, (first, length, new) in enumerate(steps):
        if edited := range(len(expected))[first : first + length]:
            revised = revised.rewritten(number, [(edited, " ".join(new))])
            expected[first : first + length] = new
    assert [word.text for word in words_of(revised.sentences)] == expected
    times = [time for word in revised.words for time in (word.start, word.end)]
    assert times == sorted(times) and all(0 <= time <= len(words) for time in times)


@given(st.text("aAiIİıßsSſ'’é. ", max_size=12), st.text("aAiIİıßsS'’é", min_size=1, max_size=2))
def test_a_source_is_passed_over_only_if_it_has_nothing_to_replace(text, old):
    words = [Word(token) for token in text.split()]
    assert may_hold(text_of(words), old) or not list(rewrites(words, old, "x"))
