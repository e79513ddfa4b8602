from lms_exports import Canvas, zipped

from quoth import Library


def export(path, state):
    canvas = Canvas()
    tides = "<p>Spring tides happen when the sun and the moon line up, so that their pulls add together.</p>"
    canvas.module("Week 1", {canvas.page("a", "x", tides, state): "Spring tides"})
    canvas.page("b", "Exam key", "<p>The answer to the first question is zero.</p>", "unpublished")
    return zipped(path, canvas.contents())


def test_a_class_sees_what_the_lms_shows_and_no_more(tmp_path):
    with Library(tmp_path / "library") as library:
        library.add(path := export(tmp_path / "tides.imscc", "active"))
        library.publish(str(path))
        best = library.ask("When do spring tides happen?", published_only=True).answers[0]
        assert best.source == "tides.imscc/Week 1/Spring tides.html"
        assert library.search("first question")
        assert not library.search("first question", published_only=True)

        library.add(export(path, "unpublished"))
        assert not any(source.published for source in library.sources())
