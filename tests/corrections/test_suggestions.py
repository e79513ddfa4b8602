from caption_files import srt

from quoth.corrections.suggest import Suggester
from quoth.formats.transcripts import read_transcript
from quoth.lectures.index.revising import Revised
from quoth.lectures.model_sets import ENGLISH
from quoth.types.source import Kind, Source, State
from quoth.types.transcript import Sentence


def suggested(library):
    return {(each.old, each.new): each for each in library.suggestions()}


def test_terms_that_somebody_wrote_are_suggested_and_nothing_is_applied(library, course):
    (course / "glossary.md").write_text("- eigenvalue\n- Kotelnikov\n- quantization\n- decimation\n")
    said = "Every eigen value counts. We owe this to Kotelnikoff. The quantizations differ in decoration."
    (course / "talk.srt").write_text(srt(said))
    library.add(course)
    found = suggested(library)
    assert found.keys() == {("eigen value", "eigenvalue"), ("Kotelnikoff", "Kotelnikov")}
    assert "glossary.md" in found["Kotelnikoff", "Kotelnikov"].reason
    assert library.transcript("talk").text == said


def test_a_name_is_told_from_the_word_that_it_sounds_like(library, course):
    right = ["We program in Lisp today.", "Then Lisp prints a list of names.", "Take the list apart."]
    (course / "1.srt").write_text(srt(*right * 3))
    (course / "2.srt").write_text(srt("We write in List today.", "Then List prints the List of numbers."))
    library.add(course)
    suggestion = suggested(library)["List", "Lisp"]
    library.replace(suggestion.old, suggestion.new, only=suggestion.places)
    assert library.transcript("2").text == "We write in Lisp today. Then Lisp prints the List of numbers."
    assert not library.suggestions()


def test_a_real_lecture_has_lisp_suggested_and_most_of_its_lists_left(shared_data):
    def revised(source):  # With no library, which would spend a minute on indexing them.
        return Revised([Sentence(read_transcript(source.path).words, 0)])

    paths = sorted(shared_data.glob("lectures/sicp/documents/*"))
    sources = [Source(n, path.name, path, Kind.CAPTIONS, State.READY) for n, path in enumerate(paths, 1)]
    found = Suggester(sources, revised, "en", ENGLISH.model("embedder").knows).suggest(range(1, 7))
    (lisp,) = [each for each in found if len(each.changes) > 2]
    before = [change.before.split()[-1] for change in lisp.changes]
    assert (lisp.old, lisp.new) == ("List", "Lisp")
    assert before.count("in") >= 6 and not {"the", "a", "this"} & set(before)
