"""Plain text, in paragraphs."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise
from operator import not_

from quoth.types.transcript import BlockKind, Break, Word

# Editors and mail programs wrap between these columns; other lines were ended by their writer.
WRAP_COLUMNS = range(30, 133)
# A line is full if the next word would have taken it past this share of the widest: margins are ragged.
FULL_LINE_SHARE = 0.85
# Wrapping seldom falls at a sentence's end, so a block in which this share of lines do is not wrapped.
SENTENCE_LINES_SHARE = 0.7

_BULLET = re.compile(r"[-*•‣◦–]\s+")
NUMBERED_ITEM = re.compile(r"\(?(?:(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|[A-Z]\))(?:\s|(?<=\))(?=[A-Z][a-z]))")
_RULE = re.compile(r"[-=_*~]{3,}")
_STOP = re.compile(r"""[.?!…。？！]["'”’»“)\]]*$""")


def ends_in_stop(text: str) -> bool:
    return bool(_STOP.search(text))


def is_finished(line: str) -> bool:
    """Whether it ends a sentence, or leads up to what follows."""
    return ends_in_stop(line) or line.endswith(":")


def paragraph(text: str, opens: Break = Break.PARAGRAPH) -> list[Word]:
    kind = BlockKind.HEADING if opens is Break.HEADING else BlockKind.PARAGRAPH
    words = [Word(token, block=kind, level=int(opens is Break.HEADING)) for token in text.split()]
    return [words[0]._replace(opens=opens), *words[1:]] if words else []


def plain_words(text: str) -> Iterator[Word]:
    lines = (line.strip() for line in text.replace("\r\r\n", "\n").splitlines())
    for filled, block in groupby(lines, bool):
        if filled:
            for opens, parts in _paragraphs(list(block)):
                yield from paragraph(" ".join(parts), opens)


def _paragraphs(lines: list[str]) -> list[tuple[Break, list[str]]]:
    width = _wrap_width(lines)
    is_list = sum(bool(_BULLET.match(line) or NUMBERED_ITEM.match(line)) for line in lines) > 1
    paragraphs: list[tuple[Break, list[str]]] = []
    for before, line in pairwise(["", *lines]):
        if _RULE.fullmatch(line):
            if paragraphs and len(paragraphs[-1][1]) == 1:
                paragraphs[-1] = (Break.HEADING, paragraphs[-1][1])
            continue
        bullet = _BULLET.match(line)
        # One dash at the head of a wrapped line is a minus.
        is_item = (bullet or NUMBERED_ITEM.match(line)) and (is_list or is_finished(before))
        if before and not is_item and not _RULE.fullmatch(before) and _runs_on(before, line, width):
            paragraphs[-1][1].append(line)
        else:
            paragraphs.append((Break.PARAGRAPH, [line[bullet.end() :] if bullet else line]))
    return paragraphs


def _wrap_width(lines: list[str]) -> int | None:
    # A long address overhangs the margin.
    width = max((len(line) for line in lines if " " in line), default=0)
    sentence_lines = sum(is_finished(line) for line in lines[:-1])
    is_wrapped = width in WRAP_COLUMNS and sentence_lines < SENTENCE_LINES_SHARE * (len(lines) - 1)
    # Short lines at the top are a title.
    full = list(dropwhile(not_, (_is_full(*pair, width) for pair in pairwise(lines))))
    return width if is_wrapped and 2 * sum(full) > len(full) else None


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.partition(" ")[0]) > FULL_LINE_SHARE * width


def _runs_on(before: str, line: str, width: int | None) -> bool:
    if width and _is_full(before, line, width):
        return True
    return not is_finished(before) and (line[0].islower() or before.endswith(","))
