"""Words that were probably misheard: they sound like a term of the course, and stand where it would."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from quoth.corrections.concordance import Capitals, Census, Neighbours, Text, Usage, Use, uses_of
from quoth.corrections.corrector import MAX_WORDS_AT_ONCE, proposed
from quoth.corrections.replace import rewrites
from quoth.corrections.soundalikes import (
    MAX_PHRASE_WORDS,
    MIN_MISSPELT_LETTERS,
    Soundalikes,
    can_be_term,
)
from quoth.errors import UsageError
from quoth.language.phonetics import sound_of
from quoth.lectures.index.indexer import Indexer
from quoth.lectures.index.revising import Revised
from quoth.lectures.model_sets import model_set_for
from quoth.store import Store
from quoth.store.corpus import Corpus
from quoth.types.correction import Change, Suggestion
from quoth.types.source import Source

USES_OF_A_TERM = 4
"""What nobody wrote down is a term once the transcripts have it this often."""
MORE_USUAL = 3
"""How many times as often as the doubtful spelling the course must have such a term."""
USES_OF_A_HABIT = 3
"""Fewer capitals than this in one source are a title or a label, unless somebody wrote the term down."""

# The log odds of a mishearing, before the words around it are looked at.
ODDS_OF_A_STRANGE_WORD = 2.0
"""Neither the language nor the rest of the course has it."""
ODDS_OF_A_STRANGE_NAME = 0.5
"""It has a capital, as the term has, and others give it none. After an article the odds are against it."""
ODDS_OF_A_USUAL_WORD = -4.0


def suggestions(store: Store, library: Corpus, scope: Corpus) -> list[Suggestion]:
    """For the speech in `scope`, from all that the library says. Those with most places come first.

    Of a library that is too large for that, only the scope is read.
    """
    words = store.words
    read = next((each for each in (library, scope) if words.count(each.ids) <= MAX_WORDS_AT_ONCE), None)
    if read is None:
        raise UsageError(f"Suggestions read at most {MAX_WORDS_AT_ONCE:,} words. Choose a course with --in.")
    course, wanted = store.sources.some(read.ids), set(scope.by_slides()[1].ids.tolist())
    indexer, found = Indexer(store), list[Suggestion]()
    for language in sorted({source.language or "" for source in course if source.id in wanted}):
        sources = [source for source in course if source.language == language]
        is_common = cache(model_set_for(language).model("embedder").knows)
        found += Suggester(sources, lambda s: indexer.revised(s.id), language, is_common).suggest(wanted)
    return sorted(found, key=lambda suggestion: (-len(suggestion.changes), suggestion.old))


class _Term(NamedTuple):
    word: str
    is_written: bool
    usage: Usage
    in_speech: Neighbours
    """A heading or a glossary's line says nothing of where a term stands in speech."""


class Suggester:
    """For the sources of one language."""

    def __init__(
        self,
        sources: Sequence[Source],
        revised: Callable[[Source], Revised],
        language: str,
        is_common: Callable[[str], bool],
    ) -> None:
        """`is_common` says whether the language at large has a word."""
        self._revised, self._language, self._is_common = revised, language, is_common
        self._texts: dict[int, Text] = {}
        self._written: set[str] = set()
        """The words of slides and notes, and those that people typed as corrections."""
        for source in sources:
            revision = revised(source)
            self._texts[source.id] = text = Text(source, revision)
            self._written.update(token.plain for token in text.tokens if source.is_written)
            self._written.update(*(re.findall(r"[\w'+#-]+", edit.text.lower()) for edit in revision.edits))
        self._census = Census(self._texts.values())

    def suggest(self, source_ids: Collection[int]) -> list[Suggestion]:
        spoken = {
            at: text for at, text in self._texts.items() if at in source_ids and not text.source.is_written
        }
        best: dict[tuple[int, int], tuple[float, Use, _Term]] = {}
        for heard, everywhere, term in self._candidates(spoken.values()):
            for source_id, uses in groupby(everywhere.uses, lambda use: use.source_id):
                if source_id in spoken:
                    for odds, use in self._odds(heard, Usage(list(uses)), everywhere, term):
                        place = source_id, use.words.start
                        if odds > (best[place][0] if place in best else 0):
                            best[place] = odds, use, term
        return self._gathered([best[place][1:] for place in sorted(best)])

    def _candidates(self, spoken: Collection[Text]) -> list[tuple[str, Usage, _Term]]:
        """Each word or phrase that sounds like a term, with its uses and that term."""
        vocabulary = self._census.spellings
        alike = Soundalikes(list(filter(self._is_term, vocabulary)), self._written, self._language)
        words = [(word, term) for word, term in alike.words(vocabulary) if self._may_give_way(word, term)]
        phrases = alike.phrases(spoken)
        written = self._among_written({phrase for phrase, _ in phrases})
        phrases = {pair: uses for pair, uses in phrases.items() if pair[0] not in written}
        term_words = {term for _, term in (*words, *phrases)}
        needed = uses_of(term_words | {word for word, _ in words}, self._texts.values())
        usages = {word: Usage(uses) for word, uses in needed.items()}
        terms = {word: self._term(word, usages[word]) for word in term_words}
        return [
            *((word, usages[word], terms[term]) for word, term in words),
            *((phrase, Usage(uses), terms[term]) for (phrase, term), uses in phrases.items()),
        ]

    def _is_term(self, word: str) -> bool:
        spellings = self._census.spellings[word]
        return (
            can_be_term(word)
            and (word in self._written or spellings.total() >= USES_OF_A_TERM)
            and (self._is_name(Capitals.of(spellings)) or not self._is_ordinary(word))
        )

    def _may_give_way(self, word: str, term: str) -> bool:
        """What `_odds` needs at the least. It spares gathering the uses of most frequent words."""
        heard, meant = self._census.spellings[word], self._census.spellings[term]
        return (
            term in self._written
            or meant.total() >= MORE_USUAL * heard.total()
            or (self._is_ordinary(word) and self._is_name(Capitals.of(meant)))
        )

    def _term(self, word: str, usage: Usage) -> _Term:
        said = [use for use in usage.uses if not self._texts[use.source_id].source.is_written]
        return _Term(word, word in self._written, usage, Usage(said).neighbours)

    def _among_written(self, phrases: set[str]) -> set[str]:
        texts = (text for text in self._texts.values() if text.source.is_written)
        runs = (run for text in texts for n in range(2, MAX_PHRASE_WORDS + 1) for run in text.phrases(n))
        return phrases.intersection(map(" ".join, runs))

    def _is_ordinary(self, word: str) -> bool:
        return self._is_common(word) or (word.endswith("s") and self._is_common(word[:-1]))

    def _is_name(self, capitals: Capitals) -> bool:
        """German gives every noun a capital."""
        return self._language != "de" and 2 * capitals.names > capitals.telling

    def _odds(self, heard: str, here: Usage, everywhere: Usage, term: _Term) -> Iterator[tuple[float, Use]]:
        """The log odds, for each use in one source, that the term was said."""
        uses, text = here.uses, self._texts[here.uses[0].source_id]
        is_only_here = len(uses) == len(everywhere.uses)
        told_apart = MORE_USUAL * term.usage.by_source[text.source.id] > len(uses)
        is_name_elsewhere = self._is_name(everywhere.capitals.without(here.capitals))
        is_miscased = self._is_name(here.capitals) and not is_name_elsewhere and self._is_ordinary(heard)
        is_habit = term.is_written or len(uses) >= USES_OF_A_HABIT
        if self._is_strange(heard, term) and (" " in heard or is_only_here or term.is_written):
            if not term.is_written and len(term.usage.uses) < MORE_USUAL * len(everywhere.uses):
                return
            odds = odds_after_article = ODDS_OF_A_STRANGE_WORD
        elif is_miscased and is_habit and self._is_name(term.usage.capitals) and not told_apart:
            odds, odds_after_article = ODDS_OF_A_STRANGE_NAME, -ODDS_OF_A_STRANGE_NAME
            uses = [use for use in uses if use.spelling != heard]
        elif term.is_written and heard not in self._written and not told_apart:
            odds = odds_after_article = ODDS_OF_A_USUAL_WORD
        else:
            return
        usual = self._census.neighbours
        for use in (use for use in uses if text.corrected.isdisjoint(use.words)):
            as_heard = everywhere.neighbours.surprise(use.context, usual, without=here.neighbours)
            gain = as_heard - term.in_speech.surprise(use.context, usual)
            yield (odds_after_article if use.context.follows_article else odds) + gain, use

    def _is_strange(self, heard: str, term: _Term) -> bool:
        if " " in heard:
            return True
        if heard in self._written or self._is_ordinary(heard):
            return False
        # Only the English model has most of its language's words, so elsewhere a rare word is not strange.
        may_differ = len(term.word) >= MIN_MISSPELT_LETTERS and (self._language == "en" or term.is_written)
        return may_differ or sound_of(heard) == sound_of(term.word)

    def _gathered(self, misheard: Sequence[tuple[Use, _Term]]) -> list[Suggestion]:
        """A suggestion for each spelling and term. `misheard` are in the order of their sources."""
        terms, uses = {term.word: term for _, term in misheard}, defaultdict(list)
        for use, term in misheard:
            uses[use.spelling, term.word].append(use)
        spelt = {(old, word): _spelling(old, terms[word].usage, own) for (old, word), own in uses.items()}
        changes: dict[tuple[str, str], list[Change]] = defaultdict(list)
        for source_id, group in groupby(misheard, lambda pair: pair[0].source_id):
            source = self._texts[source_id].source
            words = self._revised(source).words
            for use, term in group:
                key = use.spelling, term.word
                for _, text in rewrites(words[use.words.start : use.words.stop], use.spelling, spelt[key]):
                    changes[key].append(proposed(source, words, (use.words, text)))
        return [
            Suggestion(old, spelt[old, word], self._reason(spelt[old, word], terms[word].usage), tuple(own))
            for (old, word), own in changes.items()
        ]

    def _reason(self, new: str, term: Usage) -> str:
        source_id, count = term.by_source.most_common(1)[0]
        return f'{self._texts[source_id].source.name} has "{new}"{f" {count:,} times" * (count > 1)}'


def _spelling(old: str, term: Usage, misheard: Sequence[Use]) -> str:
    """Of the term, with the capitals that it has elsewhere and that these places need."""
    if telling := Counter(use.spelling for use in term.uses if use.tells_case):
        new = telling.most_common(1)[0][0]
    else:
        new = term.uses[0].spelling if old[0].isupper() else term.uses[0].spelling.lower()
    needs_capital = old[0].isupper() and all(use.opens_sentence for use in misheard)
    return new[0].upper() + new[1:] if needs_capital else new
