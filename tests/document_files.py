"""Small documents, made as the programs that people use would make them."""

import zipfile

from reportlab.pdfgen.canvas import Canvas

from quoth.formats.documents.read import read_document
from quoth.types.document import blocks_of
from quoth.types.transcript import BlockKind

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
WORD_NAMESPACES = f"""xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
xmlns:m="{OFFICE}/math"
xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml"
xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" """
_SIGNS = {BlockKind.HEADER_ROW: "head: ", BlockKind.ROW: "row: ", BlockKind.CODE: "code: "}


def shown(path, **options):
    """The blocks, marked much as in Markdown."""

    def mark(block):
        if block.kind in (BlockKind.ITEM, BlockKind.NUMBERED_ITEM):
            return "  " * (block.level - 1) + "- " * (block.kind is BlockKind.ITEM)
        return "#" * block.level + " " if block.is_heading else _SIGNS.get(block.kind, "")

    return [mark(block) + block.text for block in blocks_of(read_document(path, **options).words)]


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def _links(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{links}</Relationships>'


def docx(path, body, **parts):
    """`parts` are the content of others, such as `styles` or `numbering`."""
    files = {
        f"word/{name}.xml": f"<w:{name} {WORD_NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()
    }
    files["word/document.xml"] = f"<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>"
    files["_rels/.rels"] = _links({"officeDocument": "word/document.xml"})
    files["word/_rels/document.xml.rels"] = _links({name: f"{name}.xml" for name in parts})
    files["[Content_Types].xml"] = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'
    )
    return zipped(path, files)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


class Paper(Canvas):
    """A PDF of upright pages, written from the top down in points."""

    def __init__(self, path, **options):
        super().__init__(str(path), (612, 792), **options)
        self.path = path

    def write(self, top, *lines, left=72, font="Helvetica", size=11):
        """Returns where the last line ends."""
        self.setFont(font, size)
        for at, line in enumerate(lines):
            self.drawString(left, 792 - top - 14 * at, line)
        return left + self.stringWidth(lines[-1])

    def stroke(self, left, top, right, bottom):
        self.setLineWidth(0.5)
        self.line(left, 792 - top, right, 792 - bottom)

    def saved(self):
        self.save()
        return self.path
