"""Cutting a question into mentions: entities first, then the relations that it entails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from quoth.language.spelling import can_be_misspelt, compound_parts, respelt_as
from quoth.store.tables import TableStore
from quoth.tables.engines.relations import Engine, Match, Relation, is_slot
from quoth.tables.schema.entries import searched_entries
from quoth.tables.schema.model import Field, Schema, Table
from quoth.tables.schema.values import ValueIndex
from quoth.tables.tag.dates import find_moments
from quoth.tables.tag.homophones import as_meant
from quoth.tables.tag.lexicon import Lexicon, Sense, closed_classes, concept_stems, unsaid_words
from quoth.tables.tag.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.tag.words import Phrases, Word, fluent, root, split

MAX_CORRECTION_GAP = 2
"""In words, as in "no sorry, at the Zenit"."""

_MINUTES = {"minutes": 1, "hours": 60, "one_hour": 60, "half_hour": 30, "hour_and_half": 90}


@dataclass(slots=True)
class Tagged:
    """A question with all that its words may be. Mentions overlap, and the ranker chooses among them."""

    words: list[Word]
    lexicon: Lexicon
    mentions: list[Mention]
    unexplained: list[int]
    masked: list[str]
    relations: list[str]

    @property
    def given(self) -> list[str]:
        """The relations that its values would satisfy."""
        return [f"given:{column.path}" for m in self.mentions if isinstance(m, Value) for column in m.found]


@dataclass(slots=True)
class Tagger:
    """For one schema in one language."""

    schema: Schema
    lexicon: Lexicon
    engine: Engine
    operators: Phrases[Sense]
    values: ValueIndex
    store: TableStore
    subjects: Mapping[str, Table | Field]
    pattern_words: frozenset[str]
    pattern_stems: frozenset[str]

    def words(self, question: str) -> list[Word]:
        lexicon = self.lexicon
        words = list(as_meant(split(question, lexicon.language), lexicon, self.values.numbered))
        words = fluent(words, lexicon.hesitations, lexicon.corrections, lexicon.language, self.values.words)
        return [part for word in words for part in self._repaired(word)]

    def is_known(self, word: str) -> bool:
        """Whether the word has a meaning apart from the tables' values."""
        stemmed = root(word, self.lexicon.language)
        return (
            word in self.lexicon.grammar_words
            or word in self.operators.words
            or self.lexicon.is_neutral(word)
            or stemmed in self.pattern_stems
            or stemmed in concept_stems(self.lexicon.language)
            or any(word in members for members in (*closed_classes(), unsaid_words()))
        )

    def tag(self, words: list[Word], today: date) -> Tagged:
        entities = [*self._values(words), *find_moments(words, self.lexicon, today), *self._numbers(words)]
        masked, origins = self.masked(words, entities)
        matches = self.engine.entailed(masked)
        mentions = [*entities, *self._cues(words, masked, origins, matches), *self._operators(words)]
        mentions = self._corrected([m for m in mentions if not _is_swallowed(m, mentions)], words)
        covered = {at for m in mentions for at in range(m.start, m.stop)}
        covered |= {origins[position] for match in matches for position in match.positions}
        unexplained = [at for at, w in enumerate(words) if at not in covered and not self.lexicon.is_idle(w)]
        return Tagged(words, self.lexicon, mentions, unexplained, masked, [m.relation for m in matches])

    def _corrected(self, mentions: list[Mention], words: Sequence[Word]) -> list[Mention]:
        """With what the speaker took back turned into filler, as in "yesterday's, no, Monday's"."""
        texts = [word.text for word in words]
        entities = [m for m in mentions if not isinstance(m, Cue | Operator)]
        for start in range(len(texts)):
            stop, _ = next(self.lexicon.corrections.starting_at(texts, start), (0, []))
            if stop:
                after = [m for m in entities if 0 <= m.start - stop <= MAX_CORRECTION_GAP]
                before = [m for m in entities if 0 <= start - m.stop <= 1]
                if firsts := [m.start for m in before if any(_is_same_sort(m, other) for other in after)]:
                    mentions = [m for m in mentions if not min(firsts) <= m.start < stop]
                    mentions.append(Operator(start=min(firsts), stop=stop, name="filler"))
        return mentions

    def masked(self, words: Sequence[Word], entities: Iterable[Mention]) -> tuple[list[str], list[int]]:
        """The question with each entity replaced by its class, and where each of those words came from."""
        longest = {
            e.start: e
            for e in sorted(entities, key=lambda e: (e.stop, isinstance(e, Value)))
            if not e.optional
        }
        masked, origins, position = [], [], 0
        while position < len(words):
            entity = longest.get(position)
            said = [word.text for word in words[position : entity.stop]] if entity else []
            origins.append(position)
            in_pattern = (root(word, self.lexicon.language) in self.pattern_stems for word in said)
            pair = tuple(word.text for word in words[max(position - 1, 0) : position + 1])
            if entity and not any(in_pattern) and pair not in self.schema.numbered_headers:
                masked.append(self._class_of(entity))
            else:
                masked.append(words[position].text)
                entity = None
            position = entity.stop if entity else position + 1
        return masked, origins

    def add_to(self, cue: Cue, match: Match, *, as_verb: bool) -> None:
        role, _, name = match.relation.partition(":")
        subject = self.subjects.get(name)
        if subject:
            scores = cue.nouns if cue.is_interrogative or (role != "given" and not as_verb) else cue.verbs
            scores[subject] = max(match.score, scores.get(subject, 0))

    def _class_of(self, entity: Mention) -> str:
        if isinstance(entity, Value):
            return self.schema.class_of(max(entity.found, key=lambda column: entity.found[column].score))
        return "<date>" if isinstance(entity, Days) else "<time>" if isinstance(entity, Clock) else "<number>"

    def _repaired(self, word: Word) -> list[Word]:
        """A compound in its two parts, or a misspelt word put right."""
        text, language = word.text, self.lexicon.language

        def means_something(part: str) -> bool:
            return root(part, language) in self.pattern_stems or self.values.knows(part)

        if not can_be_misspelt(text) or self.is_known(text) or self.values.knows(text):
            return [word]
        if language == "de" and len(parts := compound_parts(text, means_something)) == 2:
            return [replace(word, text=parts[0]), Word(parts[1], parts[1])]
        return [replace(word, text=respelt_as(text, self.pattern_words))]

    def _values(self, words: Sequence[Word]) -> list[Value]:
        searched = [
            e
            for table in self.schema.tables
            for e in searched_entries(table, words, self.lexicon, self.store)
        ]
        indexes = [self.values, ValueIndex(searched, self.lexicon)] if searched else [self.values]
        merged: dict[tuple[int, int], Value] = {}
        for value in (value for index in indexes for value in index.find(words, self.is_known)):
            merged.setdefault((value.start, value.stop), value).found.update(value.found)
        return list(merged.values())

    def _numbers(self, words: Sequence[Word]) -> Iterator[Number]:
        texts = [word.text for word in words]
        for start, word in enumerate(words):
            stop, units = next(self.lexicon.units.starting_at(texts, start), (0, [""]))
            if stop > start + 1:
                yield Number(start=start, stop=stop, value=_MINUTES[units[0]], is_minutes=True)
            elif stop and start and (count := words[start - 1].number) is not None:
                yield Number(start=start - 1, stop=stop, value=count * _MINUTES[units[0]], is_minutes=True)
            if word.number is not None:
                is_idle = word.text in self.lexicon.grammar_words
                yield Number(
                    start=start, stop=start + 1, value=word.number, is_ordinal=word.ordinal, optional=is_idle
                )

    def _operators(self, words: Sequence[Word]) -> Iterator[Operator]:
        texts = [word.text for word in words]
        for start in range(len(words)):
            if texts[start] in self.lexicon.groups["interrogatives"]:
                kinds = [
                    kind for kind, (asking, _) in self.lexicon.kinds.items() if (texts[start],) in asking
                ]
                yield from (
                    Operator(start=start, stop=start + 1, name="asking", scale=(k,)) for k in kinds[:1]
                )
            for stop, senses in self.operators.starting_at(texts, start):
                is_idle = all(map(self.lexicon.is_idle, words[start:stop]))
                for sense in senses:
                    yield Operator(
                        start=start, stop=stop, name=sense.name, scale=sense.scale, optional=is_idle
                    )

    def _cues(
        self, words: Sequence[Word], masked: Sequence[str], origins: Sequence[int], matches: Iterable[Match]
    ) -> list[Cue]:
        found: dict[tuple[int, int], Cue] = {}
        which = {word for word, *rest in self.lexicon.operators[Sense("which")] if not rest}
        for match in matches:
            own = [origins[position] for position in match.positions if not is_slot(masked[position])]
            if not own:
                continue
            # Where a pattern reaches across an entity, its cue is the part with the most to say.
            is_broken = any(is_slot(word) for word in masked[match.positions[0] : match.positions[-1]])
            said = [words[position] for position in own]
            if is_broken:
                own = [max(own, key=lambda at: (not self.lexicon.is_idle(words[at]), len(words[at].text)))]
            cue = found.setdefault((own[0], own[-1] + 1), Cue(start=own[0], stop=own[-1] + 1))
            cue.is_interrogative |= any(word.text in self.lexicon.groups["interrogatives"] for word in said)
            cue.optional = all(map(self.lexicon.is_idle, said)) and not cue.is_interrogative
            if own[0] and words[own[0] - 1].text in which and not match.is_derived:  # "What time"
                cue.optional &= said[0].text in self.lexicon.function_words
            self.add_to(cue, match, as_verb=match.is_derived)
        for start, stop in list(found):  # "Quiz 2" is that column, and no other quiz's.
            if (start, stop + 1) in found and words[stop].number is not None:
                del found[start, stop]
        return list(found.values())


def _is_swallowed(mention: Mention, others: Sequence[Mention]) -> bool:
    """The "least" of "at least", the "next" of "next week" and the 3 of "3 May" mean nothing alone."""
    is_count = isinstance(mention, Operator) and mention.name == "count"
    if is_count and any(isinstance(o, Cue) and o.start < mention.start == o.stop - 1 for o in others):
        return True  # "The phone number of"
    return not isinstance(mention, Value) and any(
        other.start <= mention.start
        and mention.stop <= other.stop
        and other.stop - other.start > mention.stop - mention.start
        and not other.optional
        and (
            isinstance(other, Days)
            or (type(other) is type(mention) and not isinstance(mention, Cue | Number))
        )
        for other in others
    )


def _is_same_sort(first: Mention, second: Mention) -> bool:
    if isinstance(first, Value) and isinstance(second, Value):
        return bool(first.found.keys() & second.found.keys())
    return type(first) is type(second)


def pattern_words(relations: Iterable[Relation], lexicon: Lexicon) -> frozenset[str]:
    return frozenset(
        word
        for relation in relations
        for pattern in relation.patterns
        for word in pattern
        if word not in lexicon.function_words and not word.isdigit()
    )
