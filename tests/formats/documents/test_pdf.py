import textwrap

import pypdfium2
import pytest
from document_files import Paper, shown
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.platypus import SimpleDocTemplate, Table

from quoth.errors import SourceError
from quoth.formats.documents.read import read_document
from quoth.ocr.pages import page_reader

RIVERS = (
    "Rivers carry sand from the hills to the sea, and sort it by size, so that gravel stays far upstream."
)
DELTAS = "A delta forms where a river slows down and drops its load faster than the sea can carry it off."
BOLD = "Helvetica-Bold"


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "a.pdf")


def test_powers_subscripts_fractions_roots_and_accents(paper):
    end = paper.write(96, "-9", left=paper.write(100, "It is 10"), size=7)
    paper.write(100, "O.", left=paper.write(102, "2", left=paper.write(100, " g of H", left=end), size=7))
    end = paper.write(150, "Take ")
    paper.write(145, "1", left=end, size=8)
    bar = paper.write(155, "2", left=end, size=8)
    paper.stroke(end, 147, bar, 147)
    paper.write(150, " of it.", left=bar)
    end = paper.write(200, "√", font="Symbol")
    paper.stroke(end, 190, paper.write(200, "a + b", left=end), 190)
    end = paper.write(250, "Schr")
    paper.write(250, "¨", left=end + 1)
    paper.write(250, "odinger", left=end)
    assert shown(paper.saved()) == ["It is 10⁻⁹ g of H₂O.", "Take 1/2 of it.", "√(a + b)", "Schrödinger"]


def struck(paper, left, right):
    paper.stroke(left, 97, right, 97)


def struck_in_a_viewer(paper, left, right):
    corners = PDFArray([left, 701, right, 701, left, 689, right, 689])
    entries = {
        "Subtype": PDFName("StrikeOut"),
        "Rect": PDFArray([left, 689, right, 701]),
        "QuadPoints": corners,
    }
    paper._addAnnotation(PDFDictionary(entries))


def covered(paper, left, right):
    paper.rect(left - 1, 688, right - left + 1, 14, stroke=0, fill=1)


@pytest.mark.parametrize("hide", [struck, struck_in_a_viewer, covered, "white", "clear"])
def test_what_is_hidden_or_struck_out_is_not_read(paper, hide):
    left = paper.write(100, "It is on ")
    paper.setFillColorRGB(*[hide == "white"] * 3, alpha=float(hide != "clear"))
    right = paper.write(100, "May", left=left)
    paper.setFillColorRGB(0, 0, 0, alpha=1)
    paper.write(100, " Friday.", left=right)
    if callable(hide):
        hide(paper, left, right)
    assert read_document(paper.saved()).text == "It is on Friday."


def test_half_a_word_is_struck_out(paper):
    paper.write(100, "On MondayTuesday.")
    struck(paper, 72 + paper.stringWidth("On "), 72 + paper.stringWidth("On Monday"))
    assert shown(paper.saved()) == ["On Tuesday."]


def test_words_on_a_ground_under_a_marker_or_before_a_long_line_are_read(paper):
    paper.rect(60, 685, 300, 20, fill=1)
    paper.setFillGray(1)
    paper.write(100, "White on black.")
    paper.setFillGray(0)
    paper.write(150, "Under a marker.")
    paper.write(200, "On a grid line.")
    paper.stroke(20, 197, 500, 197)
    paper.setFillColorRGB(1, 1, 0, alpha=0.4)
    paper.rect(60, 635, 300, 20, stroke=0, fill=1)
    assert shown(paper.saved()) == ["White on black.", "Under a marker.", "On a grid line."]


def test_a_sentence_runs_on_past_a_footnote_a_page_and_a_running_header(paper):
    rivers, deltas = textwrap.wrap(RIVERS, 50), textwrap.wrap(DELTAS, 50)
    paper.write(640, *rivers[:2])
    paper.write(690, "1 See the map.", size=8)
    for page in (1, 2, 3):
        paper.write(40, "Geography 101")
        paper.write(760, f"Spring term, page {page} of 3")
        if page == 2:
            paper.write(100, *rivers[2:])
            paper.write(100, "2 Deltas", left=330, size=16, font=BOLD)
            paper.write(124, *deltas, left=330)
        paper.showPage()
    path = paper.saved()
    assert shown(path) == ["Geography 101", RIVERS, "1 See the map.", "# 2 Deltas", DELTAS]
    assert not read_document(path).is_slides
    assert {word.page for word in read_document(path).words if word.text == "delta"} == {2}


def test_two_columns_that_are_drawn_line_by_line_are_read_in_turn(paper):
    for at, (left, right) in enumerate(
        zip(textwrap.wrap(RIVERS, 42), textwrap.wrap(DELTAS, 42), strict=True)
    ):
        paper.write(100 + 14 * at, left)
        paper.write(100 + 14 * at, right, left=300)
    assert shown(paper.saved()) == [RIVERS, DELTAS]


def test_headings_lists_and_code_are_found_wherever_they_were_drawn(paper):
    paper.write(170, "Late work", font=BOLD)
    paper.write(184, "1. Work that is handed in after the end of the day on March")
    paper.write(198, "3. loses five marks.", left=85)
    paper.write(212, "a) Unless you ask.", left=100)
    paper.write(226, "• Bring a pen.")
    paper.write(260, "if late:", "    mark -= 5", font="Courier")
    paper.write(100, "Rules", size=18)
    paper.write(130, *textwrap.wrap(RIVERS, 58))
    assert shown(paper.saved()) == [
        "# Rules",
        RIVERS,
        "## Late work",
        "1. Work that is handed in after the end of the day on March 3. loses five marks.",
        "  a) Unless you ask.",
        "- Bring a pen.",
        "code: if late:\n    mark -= 5",
    ]


@pytest.mark.parametrize("by_column", [False, True])
def test_a_value_stays_with_its_row_in_a_table_without_lines(paper, by_column):
    rows = [("Part", "Weight"), ("Midterm exam", "35%"), ("Final exam", "65%")]
    cells = [(x, y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    for x, y, text in sorted(cells) if by_column else cells:
        paper.write(200 + 14 * y, text, left=72 + 150 * x)
    assert shown(paper.saved()) == ["head: Part | Weight", "row: Midterm exam | 35%", "row: Final exam | 65%"]


def test_a_ruled_table_goes_on_overleaf_under_one_header(tmp_path):
    rows = [
        ["Week", "Topic"],
        ["One", "Cells and\ntissues"],
        ["", "Skin"],
        *([f"{n}", "Lab"] for n in range(2, 60)),
    ]
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, "black"),
        ("FONT", (0, 0), (-1, 0), BOLD),
        ("SPAN", (0, 1), (0, 2)),
    ]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, style=style, repeatRows=1)])
    assert shown(tmp_path / "a.pdf") == [
        "head: Week | Topic",
        "row: One | Cells and tissues",
        "row: One | Skin",
        *(f"row: {n} | Lab" for n in range(2, 60)),
    ]


@pytest.fixture
def scan(paper, tmp_path):
    """A typed page, and one of two columns that was scanned askew, with a stamp in real text."""
    column = textwrap.wrap(f"{RIVERS} {RIVERS} {RIVERS}", 46)
    paper.write(200, *column, left=300 - max(map(paper.stringWidth, column)) * 11 / 12)
    paper.write(200, *textwrap.wrap(f"{DELTAS} {DELTAS} {DELTAS}", 46), left=310)
    picture = ImageReader(
        pypdfium2.PdfDocument(paper.saved())[0].render(2).to_pil().rotate(2, fillcolor="white")
    )
    copy = Paper(tmp_path / "scan.pdf")
    copy.write(200, *textwrap.wrap(DELTAS, 80))
    copy.showPage()
    copy.drawImage(picture, 0, 0, 612, 792)
    copy.write(770, "Scanned by the library", size=8)
    return copy.saved()


def test_without_ocr_the_scanned_pages_and_the_extra_are_named(scan):
    read = read_document(scan)
    assert DELTAS in read.text
    assert "page(s) 2 are scans" in read.warnings[0]
    assert "ocr extra" in read.warnings[0]


def test_a_scan_with_nothing_but_a_stamp_is_refused_without_ocr(scan, tmp_path):
    document = pypdfium2.PdfDocument(scan)
    document.del_page(0)
    document.save(tmp_path / "only.pdf")
    with pytest.raises(SourceError, match=r"page\(s\) 1 are scans.*ocr extra"):
        read_document(tmp_path / "only.pdf")


def test_ocr_reads_the_scanned_pages(scan):
    pytest.importorskip("rapidocr")
    read = read_document(scan, ocr=page_reader())
    assert " ".join([RIVERS] * 3 + [DELTAS] * 3) in " ".join(
        word.text for word in read.words if word.page == 2
    )
    assert not read.warnings


def test_text_at_an_impossible_place_is_passed_over(paper):
    paper.write(100, "Here.")
    paper.addLiteral(f"BT /F1 11 Tf {'9' * 38} 0 0 {'9' * 38} 72 {'9' * 38} Tm (Nowhere) Tj ET")
    assert shown(paper.saved()) == ["Here."]
