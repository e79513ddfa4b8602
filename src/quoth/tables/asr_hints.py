"""What the tables could make sense of, for a recogniser that is to listen to a question again."""

from collections.abc import Callable, Iterator
from datetime import date

from quoth.tables.schema.model import Field, Kind
from quoth.tables.tag.mentions import NamedCells, Value
from quoth.tables.tag.tagger import Tagger
from quoth.tables.tag.words import digits, root

_WORD_PARTS = frozenset({"t", "don", "doesn", "didn", "isn", "aren", "won", "st", "nd", "rd", "th", "p", "m"})
"""Of "don't", "15th" and "p.m.", which are known only whole."""


class Expected:
    def __init__(self, heard: str, tagger: Tagger, is_sure: Callable[[str], bool]) -> None:
        self._tagger, self._is_sure, lexicon = tagger, is_sure, tagger.lexicon
        # A long column's values are not listed, so those that were heard must be let through.
        self._heard = {
            word
            for words, found in self._values(heard)
            if any(f.is_exact for f in found.values())
            for word in words
        }
        self._named = {
            word
            for words, found in self._values(heard)
            for word in words
            if _is_name(words, found) and word in tagger.values.words
        }
        names = self._heard | tagger.values.words
        self._known = (
            names | tagger.pattern_words | lexicon.grammar_words | lexicon.hesitations.words | _WORD_PARTS
        )
        self.words, self.names = sorted(self._known), sorted(names - lexicon.grammar_words)

    def knows(self, word: str) -> bool:
        tagger, language = self._tagger, self._tagger.lexicon.language
        is_meaningful = root(word, language) in tagger.pattern_stems or tagger.values.knows(word)
        return (
            is_meaningful
            or word in self._known
            or tagger.lexicon.is_neutral(word)
            or digits(word, language) != word
        )

    def understands(self, question: str) -> bool:
        """Surely, with every name that was heard, and with no stray word of some title."""
        if not self._is_sure(question):
            return False
        values = list(self._values(question))
        keeps_names = self._named <= {word for words, _ in values for word in words}
        return keeps_names and all(
            _is_name(words, found) or self._heard.issuperset(words) for words, found in values
        )

    def _values(self, question: str) -> Iterator[tuple[list[str], dict[Field, NamedCells]]]:
        words = self._tagger.words(question)
        values = [m for m in self._tagger.tag(words, date.today()).mentions if isinstance(m, Value)]
        for value in values:
            is_inside = any(o.start <= value.start and value.stop <= o.stop for o in values if o is not value)
            if not is_inside and not all(
                w.text in self._tagger.pattern_words for w in words[value.start : value.stop]
            ):
                yield [word.text for word in words[value.start : value.stop]], value.found


def _is_name(words: list[str], found: dict[Field, NamedCells]) -> bool:
    """Among all the words of titles, there is one that sounds like anything."""
    return len(words) > 1 or any(one.is_whole or column.kind is Kind.PERSON for column, one in found.items())
