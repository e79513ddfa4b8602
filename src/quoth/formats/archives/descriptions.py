"""The XML in which an export describes its course, without the parts that are about students."""

from collections.abc import Collection, Iterable
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from quoth.formats.archives.container import Contents, LimitError
from quoth.formats.decoding import MEGABYTE

MAX_KEPT_BYTES = 200 * MEGABYTE
"""Of memory, for all the XML of one export."""
_ELEMENT_BYTES = 200


class Descriptions:
    """Parses XML files, dropping namespaces and, as they stream past, the elements named in `private`."""

    def __init__(self, contents: Contents, private: Collection[str] = ()) -> None:
        self._contents, self._private = contents, private
        self._roots: dict[str, Element] = {}
        self._kept = self._private_depth = 0

    def __getitem__(self, name: str) -> Element:
        """An empty element, if the export has no such file."""
        self.load([name])
        return self._roots.get(name, Element(""))

    def load(self, names: Iterable[str]) -> None:
        """Parse many files in one pass over the archive."""
        new = [name for name in names if name in self._contents and name not in self._roots]
        for name in sorted(new, key=lambda name: self._contents[name].position):
            self._tree, parser = TreeBuilder(), XMLParser(target=self)
            try:
                with self._contents[name].open() as file:
                    while chunk := file.read(MEGABYTE):
                        parser.feed(chunk)
                parser.close()
            except (ParseError, LookupError) as error:
                # Going on without it could show what it hides.
                raise ValueError(f"has a damaged {name} ({error}); export the course again") from error
            self._roots[name] = self._tree.close()

    # The parser calls the rest.

    def doctype(self, name: str, public_id: str | None, system_id: str | None) -> None:
        raise ParseError("a document type, which could define entities")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        if self._private_depth or tag in self._private:
            self._private_depth += 1
        else:
            self._keep(_ELEMENT_BYTES * (1 + len(attributes)) + sum(map(len, attributes.values())))
            self._tree.start(tag, attributes)

    def end(self, tag: str) -> None:
        if self._private_depth:
            self._private_depth -= 1
        else:
            self._tree.end(tag.rpartition("}")[2])

    def data(self, text: str) -> None:
        if not self._private_depth:
            self._keep(len(text))
            self._tree.data(text)

    def _keep(self, size: int) -> None:
        self._kept += size
        if self._kept > MAX_KEPT_BYTES:
            raise LimitError(f"is over the limit of {MAX_KEPT_BYTES // MEGABYTE} MB of course description")


def text_of(element: Element, path: str) -> str:
    """Empty where the element is missing or has Moodle's mark for no value."""
    text = element.findtext(path, "").strip()
    return "" if text == "$@NULL@$" else text
