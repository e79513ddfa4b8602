"""The XML parts of a zipped document: Word, PowerPoint, OpenDocument or EPUB."""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from quoth.formats.decoding import MEGABYTE

# Unzipped. A slide takes 5 to 50 kB, and a Word file some 20 kB a page. Parsed, it is ten times as much.
MAX_PART_BYTES = 30 * MEGABYTE
MAX_UNZIPPED_BYTES = 200 * MEGABYTE
MAX_PART_TAGS = 2_000_000

COMPOUND_FILE = bytes.fromhex("d0cf11e0")
"""How encrypted Office files begin, and those from before 2007."""
DAMAGE = (BadZipFile, EOFError, KeyError, etree.XMLSyntaxError, RuntimeError, UnicodeError, zlib.error)
DAMAGED = "is damaged, or not what its name says; download or save it again"
ENCRYPTED = "is encrypted; save a copy without the password"

_DECORATION = re.compile("slideLayout|theme|Props|[sS]ettings|Table|tableStyles")
"""Parts whose loss changes no word."""

Element = etree._Element


class Package:
    """Parts are read within the limits, and may be changed before the package is handed to a converter."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._unzipped = archive, 0
        self.names = set(archive.namelist())
        self.changed: dict[str, bytes] = {}

    def read(self, name: str) -> bytes:
        """Raises ValueError past a limit, and one of `DAMAGE` if the part is missing or spoilt."""
        # zipfile stops at the size that an entry declares.
        size = self._archive.getinfo(name).file_size
        self._unzipped += size
        fits = size <= MAX_PART_BYTES and self._unzipped <= MAX_UNZIPPED_BYTES
        if not fits or (data := self._archive.read(name)).count(b"<") > MAX_PART_TAGS:
            raise ValueError(
                f"unzips to more than the limit of {MAX_PART_BYTES // MEGABYTE} MB or {MAX_PART_TAGS:,} "
                f"tags a part, or {MAX_UNZIPPED_BYTES // MEGABYTE} MB in all; split it, or export it as PDF"
            )
        return data

    def xml(self, name: str) -> Element:
        """A part, parsed. Entities are not expanded, and nothing is fetched."""
        try:
            return etree.fromstring(self.read(name), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise ValueError("nests its elements too deeply; export it as PDF") from error
            raise

    def put(self, name: str, root: Element) -> None:
        """Change a part in what `repacked` gives."""
        self.changed[name] = etree.tostring(root, encoding="utf-8")

    def repacked(self) -> bytes:
        """The package without its pictures and films, which have no words and would fill the memory."""
        output = io.BytesIO()
        with ZipFile(output, "w") as archive:
            for name in sorted(self.names):
                if name.endswith((".xml", ".rels", "mimetype")):
                    with suppress(*DAMAGE if _DECORATION.search(name) else ()):
                        archive.writestr(name, self.changed.get(name) or self.read(name))
        return output.getvalue()


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    """Raises ValueError with the cause, also for damage that is met while it is open."""
    with path.open("rb") as file:
        if file.read(len(COMPOUND_FILE)) == COMPOUND_FILE:
            raise ValueError(
                "is encrypted, or in a format from before 2007; save it as .docx or .pptx, without a password"
            )
        try:
            with ZipFile(file) as archive:
                yield Package(archive)
        except DAMAGE as error:
            raise ValueError(DAMAGED) from error


def part_name(base: str, link: str) -> str:
    """The part that a link in the part `base` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link))).lstrip("/")


def remove(element: Element) -> None:
    """Take it out of its part."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def attribute(element: Element | None, name: str) -> str:
    """An attribute that has a namespace, which the strict and the transitional formats spell differently."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).endswith(f"}}{name}")), "")
