"""Storing a source's words, a sentence to a row.

A row's `details` are a fixed-size record for each word. In a document, JSON follows them: the kind of
block, the words' levels (one, if all are alike), the heading and the table's header.
"""

import json
import struct
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

from quoth.store.database import Database
from quoth.types.document import with_headings
from quoth.types.transcript import BlockKind, Break, Sentence, Word

_DETAIL = struct.Struct("<iihB")
"""Start and end in milliseconds, confidence in thousandths, and what the word opens."""
_ABSENT = -1
_LARGEST = 2**31 - 1
_BREAKS = tuple(Break)
_COLUMNS = "first_word, text, details, speaker, page, opening, closing"


def _thousandths(value: float | None) -> int:
    return _ABSENT if value is None else min(max(round(value * 1000), 0), _LARGEST)


def _pack(word: Word) -> bytes:
    return _DETAIL.pack(*map(_thousandths, (word.start, word.end, word.confidence)), word.opens)


def _sentence(row: Any) -> Sentence:
    first_word, text, details, speaker, page, opening, closing = row
    spellings = text.split(" ")
    size = _DETAIL.size * len(spellings)
    # Formats 1 and 2 marked only where a heading opens.
    kind = BlockKind.HEADING if details[_DETAIL.size - 1] == Break.HEADING else BlockKind.PARAGRAPH
    levels, heading, header = [int(kind is BlockKind.HEADING)], "", ""
    if len(details) > size:
        number, levels, heading, header = json.loads(details[size:])
        kind = BlockKind(number)
    words = tuple(
        Word(
            spelling,
            None if start == _ABSENT else start / 1000,
            None if end == _ABSENT else end / 1000,
            None if confidence == _ABSENT else confidence / 1000,
            speaker,
            _BREAKS[opens],
            page,
            kind,
            level,
        )
        for spelling, (start, end, confidence, opens), level in zip(
            spellings, _DETAIL.iter_unpack(details[:size]), cycle(levels)
        )
    )
    return Sentence(words, first_word, opening, closing, heading, header)


def _row(sentence: Sentence) -> tuple[Any, ...]:
    head, details = sentence.words[0], b"".join(map(_pack, sentence.words))
    if head.block or sentence.heading:
        levels = [word.level for word in sentence.words]
        setting = (
            head.block,
            levels if len(set(levels)) > 1 else levels[:1],
            sentence.heading,
            sentence.header,
        )
        details += json.dumps(setting, ensure_ascii=False, separators=(",", ":")).encode()
    return (
        sentence.first_word,
        sentence.text,
        details,
        head.speaker,
        head.page,
        sentence.opening,
        sentence.closing,
    )


class WordStore:
    """The sentences of each source, as they stand and as they were before any correction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(
        self, source_id: int, sentences: Sequence[Sentence], original: Sequence[Sentence] = ()
    ) -> None:
        """`original` is what they were before they were corrected, if they were."""
        with self._database.writing() as connection:
            for table, content in (("sentences", sentences), ("originals", original)):
                connection.execute(f"DELETE FROM {table} WHERE source_id = ?", (source_id,))
                connection.executemany(
                    f"INSERT INTO {table} (source_id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    ((source_id, *_row(sentence)) for sentence in with_headings(content)),
                )

    def original(self, source_id: int) -> list[Sentence]:
        """The sentences as they were read or heard."""
        sql = f"SELECT {_COLUMNS} FROM originals WHERE source_id = ? ORDER BY first_word"
        return [_sentence(row) for row in self._database.query(sql, (source_id,))] or self.sentences(
            source_id
        )

    def sentences(self, source_id: int, first_word: int = 0, end_word: int = _LARGEST) -> list[Sentence]:
        """The sentences that begin within these words."""
        rows = self._database.query(
            f"""SELECT {_COLUMNS} FROM sentences
            WHERE source_id = ? AND first_word >= ? AND first_word < ? ORDER BY first_word""",
            (source_id, first_word, end_word),
        )
        return [_sentence(row) for row in rows]

    def text(self, source_id: int) -> str:
        """A source's words, without the cost of their times."""
        sql = "SELECT text FROM sentences WHERE source_id = ? ORDER BY first_word"
        return " ".join(text for (text,) in self._database.query(sql, (source_id,)))

    def count(self, source_ids: Iterable[int]) -> int:
        """About how many words these sources have: each one's last sentence is left out."""
        sql = (
            "SELECT total((SELECT max(first_word) FROM sentences WHERE source_id = value)) FROM json_each(?)"
        )
        return int(self._database.query(sql, (json.dumps(list(map(int, source_ids))),))[0][0])

    def overlapping(self, source_id: int, first_word: int, end_word: int) -> list[Sentence]:
        """The sentences that hold any of these words."""
        ((start,),) = self._database.query(
            "SELECT max(first_word) FROM sentences WHERE source_id = ? AND first_word <= ?",
            (source_id, first_word),
        )
        return self.sentences(source_id, start or 0, end_word)
