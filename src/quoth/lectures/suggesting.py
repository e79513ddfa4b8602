"""Words that were probably misheard: they sound like a term of the course, and stand where it would."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from quoth.correction import Suggestion
from quoth.language.common_words import COMMON_WORDS
from quoth.language.sound import likeness, skeleton, unvoiced
from quoth.language.terms import stem, unaccented
from quoth.lectures.correcting import proposed
from quoth.lectures.indexing import Indexer
from quoth.lectures.replacing import rewrites
from quoth.lectures.suites import suite_for
from quoth.lectures.usage import Neighbours, Text, Use, uses_by_word
from quoth.source import Source
from quoth.store.database import Database

SHORTEST_TERM = 4
"""Letters. Every shorter word sounds like several others."""
SHORTEST_SPLIT_TERM = 6
LONGEST_PHRASE = 3
"""A term of so many letters may have been heard as up to so many words."""
USES_OF_A_TERM = 4
"""What nobody wrote down is a term once the transcripts have it this often."""
MORE_USUAL = 3
"""How many times as often as the doubtful spelling the course must have such a term."""
SHORTEST_MISSPELT = 6
LETTERS_FOR_TWO_SLIPS = 9
"""Shorter words that are one sound apart, or two, are usually two words."""
NEAR_SOUND = 0.75
CLOSE_SOUND = 0.8
"""Of `likeness`: between a term and a word, and between a written term and a phrase with its consonants."""
USES_OF_A_HABIT = 3
"""Fewer capitals than this in one source are a title or a label, unless somebody wrote the term down."""

# The log odds of a mishearing, before the words around it are looked at.
ODDS_OF_A_STRANGE_WORD = 2.0
"""Neither the language nor the rest of the course has it."""
ODDS_OF_A_STRANGE_NAME = 0.5
"""It has a capital, as the term has, and others give it none. After an article the odds are against it."""
ODDS_OF_A_USUAL_WORD = -4.0


def suggestions(database: Database, course: Sequence[Source], wanted: Collection[int]) -> list[Suggestion]:
    """For the `wanted` sources, from what all of the `course` says. Those with most places come first."""
    indexer, found = Indexer(database), list[Suggestion]()
    for language in sorted({source.language or "" for source in course if source.id in wanted}):
        revisions = [(s, indexer.revised(s.id)) for s in course if s.language == language]
        corrected = [edit.text for _, revised in revisions for edit in revised.edits]
        is_common = cache(suite_for(language).model("embedder").knows)
        found += Suggester([Text(*each) for each in revisions], corrected, language, is_common).suggest(
            wanted
        )
    return sorted(found, key=lambda suggestion: (-len(suggestion.changes), suggestion.old))


class Suggester:
    """For the sources of one language."""

    def __init__(
        self, texts: Sequence[Text], corrected: Iterable[str], language: str, is_common: Callable[[str], bool]
    ) -> None:
        """`corrected` is what people typed. `is_common` says whether the language at large has a word."""
        self._texts = {text.source.id: text for text in texts}
        self._language, self._is_common = language, is_common
        self._uses = uses_by_word(texts)
        self._usual = Neighbours(use for uses in self._uses.values() for use in uses)
        self._written = {word for text in texts if text.source.is_written for word in text.plain}
        self._written |= {word for text in corrected for word in re.findall(r"[\w'+#-]+", text.lower())}

    def suggest(self, source_ids: Collection[int]) -> Iterator[Suggestion]:
        spoken = [t for t in self._texts.values() if t.source.id in source_ids and not t.source.is_written]
        wanted = {text.source.id for text in spoken}
        best: dict[tuple[int, int], tuple[float, Use, str]] = {}
        for heard, uses, term in (*self._alike_words(), *self._alike_phrases(spoken)):
            for source_id, group in groupby(uses, lambda use: use.source_id):
                if source_id in wanted:
                    for odds, use in self._odds(heard, list(group), uses, term):
                        place = source_id, use.words.start
                        if odds > (best[place][0] if place in best else 0):
                            best[place] = odds, use, term
        found = defaultdict(list)
        for _, (_, use, term) in sorted(best.items()):
            found[use.spelling, term].append(use)
        suggestions = (self._suggestion(old, term, uses) for (old, term), uses in found.items())
        return (suggestion for suggestion in suggestions if suggestion.changes)

    @cached_property
    def _terms(self) -> list[str]:
        return [
            word
            for word, uses in self._uses.items()
            if len(word) >= SHORTEST_TERM
            and word.isalpha()
            and (word in self._written or len(uses) >= USES_OF_A_TERM)
            and (self._is_name(uses) or not self._is_ordinary(word))
        ]

    def _is_ordinary(self, word: str) -> bool:
        return self._is_common(word) or (word.endswith("s") and self._is_common(word[:-1]))

    def _is_name(self, uses: Sequence[Use]) -> bool:
        """German gives every noun a capital."""
        telling = [use.is_name for use in uses if use.is_name or not use.opens_sentence]
        return self._language != "de" and 2 * sum(telling) > len(telling)

    def _alike_words(self) -> Iterator[tuple[str, list[Use], str]]:
        sounds = [_sound(term) for term in self._terms]
        function_words = COMMON_WORDS.get(self._language, frozenset())
        for word, uses in self._uses.items():
            if len(word) >= SHORTEST_TERM and word.isalpha() and word not in function_words:
                for _, slips, index in process.extract(
                    _sound(word), sounds, scorer=OSA.distance, score_cutoff=2
                ):
                    term = self._terms[index]
                    allowed = 2 if term in self._written and len(term) >= LETTERS_FOR_TWO_SLIPS else 1
                    if (
                        slips <= allowed
                        and likeness(word, term) >= NEAR_SOUND
                        and not self._related(word, term)
                    ):
                        yield word, uses, term

    def _related(self, word: str, term: str) -> bool:
        """Forms of one word, or a word and the same with something before or after it."""
        shorter, longer = sorted((word, term), key=len)
        if shorter in longer or _sound(word) == _sound(term):
            return shorter in longer
        roots = [stem(each, self._language) for each in (word, term)]
        differ_in_ending = len(shorter) >= SHORTEST_MISSPELT and longer.startswith(shorter[:-1])
        return differ_in_ending or any(all(r.startswith(root) for r in roots) for root in roots)

    def _alike_phrases(self, texts: Iterable[Text]) -> Iterator[tuple[str, list[Use], str]]:
        by_consonants = defaultdict(list)
        for term in self._terms:
            if len(term) >= SHORTEST_SPLIT_TERM:
                by_consonants[_consonants([term])].append(term)
        found = defaultdict(list)
        for text in texts:
            for place in (run for length in range(2, LONGEST_PHRASE + 1) for run in text.runs(length)):
                words = text.plain[place.start : place.stop]
                for term in by_consonants.get(_consonants(words), ()):
                    if self._spells(words, term):
                        found[" ".join(words), term].append(text.use(place))
        for (phrase, term), uses in found.items():
            if not any(f" {phrase} " in text for text in self._written_texts):
                yield phrase, uses, term

    def _spells(self, words: Sequence[str], term: str) -> bool:
        """Whether these words sound like the term, and no fewer of them would."""
        if _consonants([term]) in (_consonants(words[1:]), _consonants(words[:-1])) and any(
            likeness("".join(fewer), term) >= likeness("".join(words), term)
            for fewer in (words[1:], words[:-1])
        ):
            return False
        if term in self._written:
            return likeness("".join(words), term) >= CLOSE_SOUND
        return _sound("".join(words)) == _sound(term) and not COMMON_WORDS.get(self._language, set()) & {
            *words
        }

    @cached_property
    def _written_texts(self) -> list[str]:
        return [f" {' '.join(text.plain)} " for text in self._texts.values() if text.source.is_written]

    def _odds(
        self, heard: str, here: Sequence[Use], everywhere: Sequence[Use], term: str
    ) -> Iterator[tuple[float, Use]]:
        """The log odds, for each use in one source, that the term was said."""
        elsewhere = [use for use in everywhere if use.source_id != here[0].source_id]
        term_uses = self._uses[term]
        said_here = sum(use.source_id == here[0].source_id for use in term_uses)
        told_apart = MORE_USUAL * said_here > len(here)
        is_miscased = self._is_name(here) and not self._is_name(elsewhere) and self._is_ordinary(heard)
        is_habit = term in self._written or len(here) >= USES_OF_A_HABIT
        if self._is_strange(heard, term) and (" " in heard or not elsewhere or term in self._written):
            if term not in self._written and len(term_uses) < MORE_USUAL * len(everywhere):
                return
            odds = odds_after_article = ODDS_OF_A_STRANGE_WORD
        elif is_miscased and is_habit and self._is_name(term_uses) and not told_apart:
            odds, odds_after_article = ODDS_OF_A_STRANGE_NAME, -ODDS_OF_A_STRANGE_NAME
            here = [use for use in here if use.spelling != heard]
        elif term in self._written and heard not in self._written and not told_apart:
            odds = odds_after_article = ODDS_OF_A_USUAL_WORD
        else:
            return
        # A heading or a glossary's line says nothing of where a term stands in speech.
        in_speech = (use for use in term_uses if not self._texts[use.source_id].source.is_written)
        as_heard, as_term = Neighbours(elsewhere), Neighbours(in_speech)
        for use in here:
            if self._texts[use.source_id].corrected.isdisjoint(use.words):
                gain = as_heard.surprise(use.context, self._usual) - as_term.surprise(
                    use.context, self._usual
                )
                yield (odds_after_article if use.context[2] else odds) + gain, use

    def _is_strange(self, heard: str, term: str) -> bool:
        if " " in heard:
            return True
        if heard in self._written or self._is_ordinary(heard):
            return False
        # Only the English model has most of its language's words, so elsewhere a rare word is not strange.
        may_differ = len(term) >= SHORTEST_MISSPELT and (self._language == "en" or term in self._written)
        return may_differ or _sound(heard) == _sound(term)

    def _suggestion(self, old: str, term: str, uses: Sequence[Use]) -> Suggestion:
        term_uses = self._uses[term]
        new = term
        if telling := Counter(use.spelling for use in term_uses if use.is_name or not use.opens_sentence):
            new = telling.most_common(1)[0][0]
        elif old[0].isupper():
            new = term_uses[0].spelling
        if old[0].isupper() and all(use.opens_sentence for use in uses):
            new = new[0].upper() + new[1:]
        changes = []
        for use in uses:
            text = self._texts[use.source_id]
            for _, rewritten in rewrites(text.words[use.words.start : use.words.stop], old, new):
                changes.append(proposed(text.source, text.words, (use.words, rewritten)))
        source_id, count = Counter(use.source_id for use in term_uses).most_common(1)[0]
        name = self._texts[source_id].source.name
        return Suggestion(old, new, f'{name} has "{new}"{f" {count:,} times" * (count > 1)}', tuple(changes))


def _sound(word: str) -> str:
    return unvoiced(unaccented(word))


def _consonants(words: Sequence[str]) -> str:
    return "".join(letter for letter, _ in groupby("".join(map(skeleton, words)).replace("a", "")))
