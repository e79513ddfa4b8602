"""Tests on one column, and the words that choose between them."""

from collections.abc import Sequence

from quoth.tables.parse.reading import Reading
from quoth.tables.plan import Condition
from quoth.tables.schema.model import Field, Kind
from quoth.tables.tag.mentions import Clock, Cue, Days, Mention, Number, Operator
from quoth.types.sheet import Cell, CellType

MAX_CELLS_SAID = 5
"""Of a choice, in the words that say what was understood."""
SIGNS = {
    ">": ">",
    "<": "<",
    ">=": ">=",
    "<=": "<=",
    "after": ">",
    "before": "<",
    "from": ">=",
    "between": ">=",
}
TURNED = str.maketrans("<>", "><")


def one_of(column: Field, cells: Sequence[Cell], mention: Mention, said: str = "") -> Condition:
    sql = f"{column.sql} = ?" if len(cells) == 1 else f"{column.sql} IN ({', '.join('?' * len(cells))})"
    said = said or " or ".join(map(str, cells[:MAX_CELLS_SAID])) + " or …" * (len(cells) > MAX_CELLS_SAID)
    return Condition(column, sql, tuple(cells), f"{column.name} is {said}", mention, pins=len(cells) <= 1)


def compared(column: Field, sign: str, bound: Cell, mention: Mention) -> Condition:
    sql = f"{column.sql} {sign} ?{typed(column)}"
    said = f"{column.name} {'is' if sign == '=' else sign} {bound}"
    return Condition(column, sql, (bound,), said, mention, pins=sign == "=")


def typed(column: Field) -> str:
    """What keeps a cell such as `TBC` out of a comparison, where it would count as the greatest."""
    if not column.mixed:
        return ""
    return (
        f" AND typeof({column.sql}) != 'text'"
        if column.type is CellType.NUMBER
        else f" AND {column.sql} < ':'"
    )


def comparison(reading: Reading, mention: Mention) -> tuple[str, tuple[str, ...]]:
    """The sign that goes with a number or moment, and the concepts of its adjective."""
    for other in list(reading.beside(mention, 1))[:2]:
        if isinstance(other, Operator) and other.name in ("or_more", "or_less"):
            reading.use(other)
            return ">=" if other.name == "or_more" else "<=", ()
    earlier = list(reading.beside(mention, -1))
    for steps, other in enumerate(earlier[:3]):
        if isinstance(other, Operator) and other not in reading.used:
            if (
                other.name in ("to", "and")
                and steps == 0
                and _opens_range(reading, earlier[1:], mention, other)
            ):
                reading.use(other)
                return "<=", ()
            if other.name in SIGNS and (
                other.name != "from" or _closes_later(reading, mention) or not other.optional
            ):
                if other.optional and (steps or mention.start - other.stop > 1):
                    continue
                reading.use(other)
                return SIGNS[other.name], other.scale
        if not isinstance(other, Cue):
            break
    return "=", ()


def _opens_range(reading: Reading, earlier: Sequence[Mention], mention: Mention, link: Operator) -> bool:
    before = [other for other in earlier if not isinstance(other, Cue)][:2]
    if not before or not isinstance(before[0], Number | Days | Clock):
        return False
    opener = before[-1]
    return isinstance(opener, Operator) and opener.name in (
        ("between",) if link.name == "and" else ("from", "between")
    )


def _closes_later(reading: Reading, mention: Mention) -> bool:
    return any(
        isinstance(m, Operator) and m.name in ("to", "<=") for m in list(reading.beside(mention, 1))[:2]
    )


def on_scale(reading: Reading, scale: Sequence[str]) -> dict[Field, tuple[float, bool]]:
    """The columns that an adjective can be about, each with its merit and whether it runs the other way."""
    found: dict[Field, tuple[float, bool]] = {}
    for rank, name in reversed(list(enumerate(scale))):
        for column in reading.fields:
            is_about = name.lstrip("-") in (*column.concepts, column.kind)
            if is_about and column.type is not CellType.TEXT and column.kind is not Kind.KEY:
                found[column] = (1 - 0.1 * rank, name.startswith("-"))
    return found
