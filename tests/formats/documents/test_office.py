import pytest
from document_files import docx, paragraph, run, shown, written, zipped
from odf import style, text
from odf.opendocument import OpenDocumentText
from recordings import halved

from quoth.errors import SourceError
from quoth.formats.documents import package

RAISED, LOWERED = (f'<w:vertAlign w:val="{side}script"/>' for side in ("super", "sub"))
LONG = (
    "Work that is handed in after the deadline loses five marks a day, unless you have asked for more time."
)


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(content)}</w:tc>"


def test_powers_signs_and_equations_keep_their_meaning(tmp_path):
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    body = [
        paragraph("10", run("-", RAISED), run("19", RAISED), " of H", run("2", LOWERED), "O"),
        paragraph("On the 3", run("rd", RAISED), ", e", run("ix", '<w:rStyle w:val="Up"/>')),
        paragraph("5 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g"),
        paragraph("Pages 10", "<w:r><w:noBreakHyphen/></w:r>", "12"),
        paragraph("Take ", f"<m:oMath>{half}</m:oMath>"),
        paragraph("Some 10", run("6", '<w:position w:val="8"/><w:sz w:val="14"/>'), " cells"),
    ]
    styles = f'<w:style w:type="character" w:styleId="Up"><w:rPr>{RAISED}</w:rPr></w:style>'
    assert shown(docx(tmp_path / "a.docx", "".join(body), styles=styles)) == [
        "10⁻¹⁹ of H₂O",
        "On the 3rd, e^(ix)",
        "5 μg",
        "Pages 10-12",
        r"Take $\frac{1}{2}$",
        "Some 10⁶ cells",
    ]


@pytest.mark.parametrize(
    "unseen",
    [
        run("Monday ", "<w:strike/>"),
        run("Monday ", "<w:dstrike/>"),
        run("Monday ", "<w:vanish/>"),
        run("Monday ", '<w:rStyle w:val="Gone"/>'),
        run("Monday ", '<w:rStyle w:val="AlsoGone"/>'),
        run("Monday ", '<w:color w:val="FFFFFF"/>'),
        "<w:del><w:r><w:delText>Monday </w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('Monday ')}</w:moveFrom>",
        "<w:r><w:instrText>DATE Monday</w:instrText></w:r>",
        '<w:r><w:commentReference w:id="1"/></w:r>',
    ],
)
def test_what_word_hides_or_strikes_out_is_not_read(tmp_path, unseen):
    styles = """<w:style w:type="character" w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:type="character" w:styleId="AlsoGone"><w:basedOn w:val="Gone"/></w:style>"""
    comments = f'<w:comment w:id="1">{paragraph("Or Monday?")}</w:comment>'
    body = paragraph("The exam is on ", unseen, f"<w:ins>{run('Friday.')}</w:ins>")
    assert shown(docx(tmp_path / "a.docx", body, styles=styles, comments=comments)) == [
        "The exam is on Friday."
    ]


def test_a_text_box_is_read_once_and_white_on_a_ground_is_read(tmp_path):
    box = f"<w:txbxContent>{paragraph('Bring a pen.')}</w:txbxContent>"
    body = paragraph(
        f"""<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wps:wsp><wps:txbx>{box}</wps:txbx>
        </wps:wsp></w:drawing></mc:Choice><mc:Fallback><w:pict><v:textbox>{box}</v:textbox></w:pict></mc:Fallback>
        </mc:AlternateContent></w:r>"""
    )
    body += paragraph(run("Be on time.", '<w:color w:val="FFFFFF"/>'), properties='<w:shd w:fill="000080"/>')
    assert shown(docx(tmp_path / "a.docx", body)) == ["Bring a pen.", "Be on time."]


def test_lists_show_the_numbers_that_word_gives_them(tmp_path):
    numbering = """<w:abstractNum w:abstractNumId="0">
    <w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
    <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl>
    </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"""

    def item(words, depth):
        return paragraph(
            words, properties=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'
        )

    body = item("Filter.", 0) + item("Slowly.", 1) + paragraph("Have a rest.") + item("Dry.", 0)
    assert shown(docx(tmp_path / "a.docx", body, numbering=numbering)) == [
        "3. Filter.",
        "  (a) Slowly.",
        "Have a rest.",
        "4. Dry.",
    ]


def test_a_merged_cell_is_in_each_of_its_rows(tmp_path):
    rows = [
        cell(run("Week", "<w:b/>")) + cell(run("Topic", "<w:b/>")),
        cell("One", '<w:vMerge w:val="restart"/>') + cell("Cells"),
        cell("", "<w:vMerge/>") + cell("Tissues"),
        "<w:trPr><w:del/></w:trPr>" + cell("Two") + cell("Dropped"),
    ]
    body = f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
    assert shown(docx(tmp_path / "a.docx", body)) == [
        "head: Week | Topic",
        "row: One | Cells",
        "row: One | Tissues",
    ]


def test_looks_give_headings_and_a_table_of_contents_is_left_out(tmp_path):
    titles = ["Late work", "Absences", "Honesty", "Access"]
    body = [paragraph(f"{title} {page}") for page, title in zip([1, 1, 2, 2], titles, strict=True)]
    body += [paragraph(run(title, "<w:b/>")) + paragraph(LONG) for title in titles[:3]]
    body += [paragraph(titles[3]), paragraph(f"{LONG} {LONG[:66]}"), paragraph(LONG[66:])]
    body.append(paragraph(run("Room: B12", "<w:b/>")))
    assert shown(docx(tmp_path / "a.docx", "".join(body))) == [
        *(line for title in titles[:3] for line in (f"# {title}", LONG)),
        "# Access",
        f"{LONG} {LONG}",
        "Room: B12",
    ]


def test_opendocument(tmp_path):
    document, line = OpenDocumentText(), text.P(text="It holds 10")
    for words, properties in [
        ("9", {"textposition": "super 58%"}),
        (" bits", {"textlinethroughstyle": "solid"}),
        (" secret", {"display": "none"}),
    ]:
        document.automaticstyles.addElement(named := style.Style(name=words.strip(), family="text"))
        named.addElement(style.TextProperties(**properties))
        line.addElement(text.Span(stylename=named, text=words))
    line.addText(" bytes.")
    document.text.addElement(text.H(outlinelevel=2, text="Units"))
    document.text.addElement(line)
    document.save(tmp_path / "a.odt")
    assert shown(tmp_path / "a.odt") == ["## Units", "It holds 10⁹ bytes."]


@pytest.mark.parametrize("name", ["a.rtf", "a.doc"])
def test_rich_text(tmp_path, name):
    content = r"{\rtf1\ansi Caf\'e9: 10{\super 9} of H\sub 2\nosupersub O"
    content += r"{\strike  gone}{\v  hidden}{\deleted  cut}.\par}"
    assert shown(written(tmp_path / name, content)) == ["Café: 10⁹ of H₂O."]


def epub(path, **more):
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": """<package><item id="a" href="a.xhtml"/><item id="b" href="b%20c.xhtml"/>
        <itemref idref="b"/><itemref idref="a"/></package>""",
        "book/a.xhtml": "<html><head><title/></head><body><p>Then this.</p></body></html>",
        "book/b c.xhtml": "<html><body><h1>Début</h1></body></html>",
    }
    return zipped(path, parts | {f"META-INF/{name}.xml": xml for name, xml in more.items()})


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    assert shown(epub(tmp_path / "a.epub")) == ["# Début", "Then this."]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.docx", lambda path: halved(docx(path, paragraph(LONG))), "is damaged"),
        ("a.docx", lambda path: docx(path, "<w:p>"), "is damaged"),
        ("a.docx", lambda path: docx(path, paragraph("")), "has no words"),
        ("a.docx", lambda path: path.write_bytes(package.COMPOUND_FILE + bytes(512)), "is encrypted"),
        ("a.doc", lambda path: path.write_bytes(package.COMPOUND_FILE + bytes(512)), "save it as .docx"),
        ("a.docx", lambda path: docx(path, " " * package.MAX_PART_BYTES), "unzips to more"),
        (
            "a.odt",
            lambda path: zipped(path, {"content.xml": "?", "META-INF/manifest.xml": "encryption-data"}),
            "is encrypted",
        ),
        ("a.odt", lambda path: written(path, "<html>Sign in</html>"), "not what its name says"),
        ("a.rtf", lambda path: written(path, "Plain words"), "not what its name says"),
        ("a.epub", lambda path: epub(path, encryption='<e><CipherReference URI="book/a.xhtml"/></e>'), "DRM"),
        ("a.epub", lambda path: halved(epub(path)), "is damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(SourceError, match=cause):
        shown(tmp_path / name)
