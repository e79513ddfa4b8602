import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest
from document_files import OFFICE, shown
from lxml import etree
from pptx import Presentation
from pptx.util import Inches
from recordings import halved
from reportlab.pdfgen.canvas import Canvas

from quoth.errors import SourceError
from quoth.formats.documents import deck, package, read, structure
from quoth.formats.documents.read import read_document
from quoth.types.transcript import Break

SIZE = (720, 405)


def pdf(path, *pages, **options):
    """A page is its lines: a text, or a text with its left, its distance from the top and its size."""
    canvas = Canvas(str(path), SIZE, **options)
    for lines in pages:
        for at, line in enumerate(lines):
            text, left, top, size = line if isinstance(line, tuple) else (line, 40, 80 + 24 * at, 18)
            canvas.setFontSize(size)
            canvas.drawString(left, SIZE[1] - top, text)
        canvas.showPage()
    canvas.save()
    return path


def title(text):
    return text, 40, 45, 28


def add_slide(deck, heading, *bullets):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = heading, "\n".join(bullets)
    return slide


def add_text(shapes, text, left=1, top=5):
    box = shapes.add_textbox(Inches(left), Inches(top), Inches(3), Inches(0.4))
    box.text = text
    return box


def saved(deck, path):
    deck.save(path)
    return path


def one_slide(path):
    deck = Presentation()
    add_slide(deck, "Aliasing", "Too few samples")
    return saved(deck, path)


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["ppt/slides/slide1.xml"] = change(parts["ppt/slides/slide1.xml"])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def pages_of(path):
    """Each page's paragraphs, by its number."""
    pages = {}
    for page, words in groupby(read_document(path).words, lambda word: word.page):
        words = list(words)
        assert [word.opens is Break.SLIDE for word in words] == [True] + [False] * (len(words) - 1)
        assert all(word.start is word.end is None for word in words)
        pages[page] = "".join(("\n" if word.opens else " ") + word.text for word in words)[1:].split("\n")
    return pages


def test_wrapped_lines_are_joined_and_bullets_kept_apart(course):
    lines = [
        "• A signal that is sampled too slowly suffers from alias-",
        ("ing, unless it is band-", 52, 104, 18),
        ("limited", 52, 128, 18),
        "• a band-limited signal is safe",
        "1. Filter",
        "2. Sample",
        title("Sampling"),
    ]
    assert pages_of(pdf(course / "a.pdf", lines))[1] == [
        "Sampling",
        "A signal that is sampled too slowly suffers from aliasing, unless it is band-limited",
        "a band-limited signal is safe",
        "1. Filter",
        "2. Sample",
    ]


def test_columns_that_are_drawn_line_by_line_stay_apart(course):
    rows = [("Low-pass filters keep", "High-pass filters keep"), ("the slow part", "the quick part")]
    lines = [
        (text, 40 + 360 * x, 100 + 22 * y, 18) for y, row in enumerate(rows) for x, text in enumerate(row)
    ]
    assert pages_of(pdf(course / "a.pdf", lines))[1] == [
        "Low-pass filters keep the slow part",
        "High-pass filters keep the quick part",
    ]


def test_a_build_up_is_read_once_and_footers_not_at_all(course):
    bodies = [
        [title("Filters"), "• Low pass"],
        [title("Filters"), "• Low pass", "• High pass", ("Not uncovered yet", 2000, -2000, 18)],
        [title("Example 1"), "• A hum"],
        [title("Example 2"), "• A hiss"],
        [],
    ]
    footers = ([(f"Signals, part {n}", 40, 395, 9), (f"{n} / 5", 660, 395, 9)] for n in range(1, 6))
    path = pdf(course / "a.pdf", *map(list.__add__, bodies, footers))
    assert pages_of(path) == {
        2: ["Filters", "Low pass", "High pass"],
        3: ["Example 1", "A hum"],
        4: ["Example 2", "A hiss"],
    }


def test_a_page_that_is_stored_sideways_reads_the_same(course):
    canvas = Canvas(str(course / "turned.pdf"), SIZE)
    canvas.setPageRotation(90)
    canvas.rotate(90)
    canvas.drawString(40, -100, "A filter removes some of")
    canvas.drawString(40, -115, "the frequencies.")
    canvas.save()
    assert pages_of(course / "turned.pdf") == {1: ["A filter removes some of the frequencies."]}


def test_a_real_deck(shared_data):
    path = shared_data / "speech" / "narration-slides.pdf"
    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(pages_of, [path] * 4)
    assert others == [first] * 3
    assert "1747: first controlled medical experiment in history" in first[10]
    text = read_document(path).text
    assert text.count("scurvy") == text.count("Empirical Results") == 1


def test_powerpoint_gives_what_the_class_sees_in_the_order_shown(course):
    deck = Presentation()
    last = add_slide(deck, "Filters", "Low pass", "High\vpass, ﬁnally")
    last.notes_slide.notes_text_frame.text = "The exam asks this"
    add_text(last.shapes, "Parked beside the slide", left=11)
    add_text(last.shapes, "Switched off")._element.nvSpPr.cNvPr.set("hidden", "1")
    add_text(last.shapes.add_group_shape().shapes.add_group_shape().shapes, "In a group")
    table = last.shapes.add_table(2, 2, Inches(1), Inches(6), Inches(4), Inches(1)).table
    for cell, text in zip(table.iter_cells(), ["Kind", "Order", "Butterworth", "4"], strict=True):
        cell.text = text
    add_slide(deck, "Solutions", "Forty-two")._element.set("show", "0")
    add_slide(deck, "Welcome")
    order = deck.slides._sldIdLst
    order[:] = reversed(order)
    path = saved(deck, course / "a.pptx")
    assert pages_of(path) == {
        1: ["Welcome"],
        3: ["Filters", "Low pass", "High pass, finally", "In a group", "Kind | Order", "Butterworth | 4"],
    }
    assert read_document(path).warnings == ("1 of 3 slide(s) are hidden and were left out",)


def test_footers_typed_into_text_boxes_are_dropped(course):
    deck = Presentation()
    for heading in ("Sampling", "Aliasing", "Filters"):
        add_text(add_slide(deck, heading).shapes, "Example University", top=7)
    assert read_document(saved(deck, course / "a.pptx")).text == "Sampling Aliasing Filters"


def test_a_damaged_slide_is_counted_and_the_rest_read(course):
    deck = Presentation()
    add_slide(deck, "Lost")
    add_slide(deck, "Kept")
    read = read_document(rewritten(saved(deck, course / "a.pptx"), lambda xml: xml[:200]))
    assert (read.text, read.warnings) == ("Kept", ("1 of 2 slide(s) are damaged and were left out",))


def written(content):
    return lambda path: path.write_bytes(content)


def changed(change):
    return lambda path: rewritten(one_slide(path), change)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda path: pdf(path, ["Secret"], encrypt="password"), "is encrypted"),
        ("a.pdf", lambda path: halved(pdf(path, ["Cut off"])), "is damaged"),
        ("a.pdf", lambda path: pdf(path, [], []), "has no text"),
        ("a.pdf", written(b"<html>Sign in</html>"), "not a PDF"),
        ("a.pdf", written(b""), "is empty"),
        ("a.pdf", lambda path: None, "cannot be read"),
        ("a.pptx", written(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(512)), "is encrypted"),
        ("a.pptx", lambda path: halved(one_slide(path)), "is damaged"),
        ("a.pptx", changed(lambda xml: xml + b" " * package.MAX_PART_BYTES), "unzips to more"),
        ("a.pptx", changed(lambda xml: b"<a>" * 5000 + b"</a>" * 5000), "nests"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(course, name, make, cause):
    make(course / name)
    with pytest.raises(SourceError, match=cause):
        read_document(course / name)


@pytest.mark.parametrize(
    ("module", "limit"), [(read, "MAX_BYTES"), (deck, "MAX_PAGES"), (structure, "MAX_CHARACTERS")]
)
def test_limits(course, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(SourceError, match="over the limit"):
        read_document(pdf(course / "a.pdf", ["One"], ["Two"]))


@pytest.mark.parametrize("name", ["a.pdf", "a.pptx"])
def test_damage_anywhere_gives_words_or_a_cause(course, name):
    path, chance, outcomes = course / name, random.Random(0), set()
    whole = (pdf(path, ["Aliasing"], pageCompression=0) if name == "a.pdf" else one_slide(path)).read_bytes()
    for _ in range(100):
        damaged = bytearray(whole)
        for _ in range(4):
            damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            outcomes.add(bool(read_document(path).words))
        except SourceError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_powerpoint_keeps_numbers_bullets_powers_and_equations(course):
    drawing, maths = "http://schemas.openxmlformats.org/drawingml/2006/main", f"{OFFICE}/math"

    def line(words, properties="", depth=0):
        return f'<a:p><a:pPr lvl="{depth}">{properties}</a:pPr>{words}</a:p>'

    def run(words, properties=""):
        return f"<a:r><a:rPr {properties}/><a:t>{words}</a:t></a:r>"

    half = f"""<a14:m xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main">
    <m:oMath xmlns:m="{maths}"><m:f>
    <m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></a14:m>"""
    number, letter = '<a:buAutoNum type="arabicPeriod" startAt="3"/>', '<a:buAutoNum type="alphaLcParenR"/>'
    lines = [
        line(run("Take ") + half, number),
        line(run("Slowly"), letter, 1),
        line(run("Add 10") + run("9", 'baseline="30000"') + run(" drops", 'strike="sngStrike"'), number),
        line(run("Use CO") + run("2", 'baseline="-25000"') + run(" ice", 'strike="dblStrike"')),
        line(run("That is all."), "<a:buNone/>"),
    ]
    deck = Presentation()
    body = add_slide(deck, "Steps").placeholders[1].text_frame._txBody
    body.extend(etree.fromstring(f'<all xmlns:a="{drawing}">{"".join(lines)}</all>'))
    assert shown(saved(deck, course / "a.pptx")) == [
        "# Steps",
        r"3. Take $\frac{1}{2}$",
        "  a) Slowly",
        "4. Add 10⁹",
        "- Use CO₂",
        "That is all.",
    ]


def test_powerpoint_is_read_from_the_top_down_whatever_was_drawn_first(course):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    for text, left, top in [("Then dry", 1, 4), ("First filter", 1, 2), ("Aside", 6, 3)]:
        add_text(slide.shapes, text, left, top)
    slide.shapes.title.text = "Steps"
    assert shown(saved(deck, course / "a.pptx")) == ["# Steps", "First filter", "Then dry", "Aside"]
