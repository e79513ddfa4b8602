"""The JSON form of a public type, derived from its dataclass so that the type is defined once."""

from dataclasses import Field, fields
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar

OPTIONAL = {"optional": True}
"""Metadata of a field that JSON leaves out while it has its default."""
NOT_IN_JSON = {"key": None}


class Record:
    """A dataclass that scripts and the servers send as JSON. A field's metadata may give it another `key`."""

    __slots__ = ()
    leading: ClassVar[tuple[str, ...]] = ()
    """The fields and properties with which its JSON begins."""

    if TYPE_CHECKING:
        __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @classmethod
    def json_fields(cls) -> dict[str, Field[Any]]:
        """The fields that JSON has, by their keys there."""
        return {key: each for each in fields(cls) if (key := each.metadata.get("key", each.name))}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints and the HTTP API returns, as dictionaries, lists and plain values."""
        values = {name: getattr(self, name) for name in self.leading} | {
            key: value
            for key, each in self.json_fields().items()
            if (value := getattr(self, each.name)) != each.default or "optional" not in each.metadata
        }
        return {key: _plain(value) for key, value in values.items()}


def _plain(value: Any) -> Any:
    match value:
        case Record():
            return value.to_json()
        case Enum():
            return value.value
        case range():
            return [value.start, value.stop]
        case tuple():
            return [_plain(each) for each in value]
    return value
