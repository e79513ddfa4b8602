"""Cutting a question into mentions: entities first, then the relations that it entails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from rapidfuzz import process
from rapidfuzz.distance import OSA

from quoth.store.tables import TableStore
from quoth.tables.entries import searched_entries
from quoth.tables.headers import MIN_PART_LETTERS
from quoth.tables.homophones import as_meant
from quoth.tables.lexicon import Lexicon, Sense, cell_words, closed_classes, concept_stems
from quoth.tables.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.moments import find_moments
from quoth.tables.relations import Engine, Match, Relation, is_slot
from quoth.tables.schema import Field, Filter, Kind, Schema, Table
from quoth.tables.segments import segmented
from quoth.tables.values import ValueIndex
from quoth.tables.words import Phrases, Word, fluent, root, split

MIN_MISSPELT_LETTERS = 6
"""A shorter word with one letter changed is usually another word."""
MIN_LETTERS_TO_SWAP = 8
"""Below this a letter may be missing, extra or out of order, but "formal" is not "format"."""
_MINUTES = {"minutes": 1, "hours": 60, "one_hour": 60, "half_hour": 30, "hour_and_half": 90}


@dataclass(slots=True)
class Tagged:
    words: list[Word]
    slots: list[list[Mention]]
    """Stretches that do not overlap, in order, each with the things that it may be."""
    hints: list[Cue]
    """Function words such as "from", which can tell two columns apart and need not."""
    unexplained: list[int]
    masked: list[str]
    relations: list[str]

    @property
    def given(self) -> list[str]:
        """The relations that its values would satisfy."""
        values = (m for slot in self.slots for m in slot if isinstance(m, Value))
        return [f"given:{column.path}" for value in values for column in value.found]


@dataclass(slots=True)
class Tagger:
    """For one schema in one language."""

    schema: Schema
    lexicon: Lexicon
    engine: Engine
    operators: Phrases[Sense]
    values: ValueIndex
    store: TableStore
    subjects: Mapping[str, Table | Field | Filter]
    pattern_words: frozenset[str]
    pattern_stems: frozenset[str]

    def words(self, question: str) -> list[Word]:
        lexicon = self.lexicon
        words = list(as_meant(split(question, lexicon.language), lexicon, self.values.numbered))
        words = fluent(words, lexicon.hesitations, lexicon.corrections, lexicon.language)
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
            or any(
                word in members for members in (*closed_classes(), cell_words("titles"), cell_words("minor"))
            )
        )

    def tag(self, words: list[Word], today: date) -> Tagged:
        entities = [*self._values(words), *find_moments(words, self.lexicon, today), *self._numbers(words)]
        masked, origins = self.masked(words, entities)
        matches = self.engine.entailed(masked)
        cues, hints = self._cues(words, masked, origins, matches)
        fixed = [*cues, *self._operators(words), *(e for e in entities if not isinstance(e, Value))]
        values = self._plausible([e for e in entities if isinstance(e, Value)], fixed, words)
        slots = segmented([*values, *fixed], words, self.lexicon)
        covered = {position for slot in slots for position in range(slot[0].start, slot[0].stop)}
        covered |= {origins[position] for match in matches for position in match.positions}
        unexplained = [
            position
            for position, word in enumerate(words)
            if position not in covered and not self.is_idle(word)
        ]
        return Tagged(words, slots, hints, unexplained, masked, [match.relation for match in matches])

    def is_idle(self, word: Word) -> bool:
        return self.lexicon.is_neutral(word.text) or word.text in cell_words("titles") | cell_words("minor")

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
            if entity and not any(in_pattern):
                masked.append(self._class_of(entity))
            else:
                masked.append(words[position].text)
                entity = None
            position = entity.stop if entity else position + 1
        return masked, origins

    def add_to(self, cue: Cue, match: Match, *, as_verb: bool) -> None:
        role, _, name = match.relation.partition(":")
        subject = self.subjects.get(name)
        if isinstance(subject, Filter):
            cue.filters[subject] = match.score
        elif subject:
            scores = cue.nouns if cue.is_interrogative or (role == "ask" and not as_verb) else cue.verbs
            scores[subject] = max(match.score, scores.get(subject, 0))

    def _class_of(self, entity: Mention) -> str:
        if isinstance(entity, Value):
            return self.schema.class_of(max(entity.found, key=lambda column: entity.found[column].score))
        return "<date>" if isinstance(entity, Days) else "<time>" if isinstance(entity, Clock) else "<number>"

    def _repaired(self, word: Word) -> list[Word]:
        """A compound in its two parts, or a misspelt word put right."""
        text = word.text

        def means_something(part: str) -> bool:
            return root(part, self.lexicon.language) in self.pattern_stems or self.values.knows(part)

        if (
            len(text) < MIN_MISSPELT_LETTERS
            or not text.isalpha()
            or self.is_known(text)
            or self.values.knows(text)
        ):
            return [word]
        for cut in (
            range(MIN_PART_LETTERS, len(text) - MIN_PART_LETTERS + 1) if self.lexicon.language == "de" else ()
        ):
            if means_something(text[:cut]) and means_something(text[cut:]):
                return [replace(word, text=text[:cut]), Word(text[cut:], text[cut:])]
        spellings = [
            other
            for other in self.pattern_words
            if other[0] == text[0] and len(other) >= MIN_MISSPELT_LETTERS
        ]
        near = process.extractOne(text, sorted(spellings), scorer=OSA.distance, score_cutoff=1)
        is_other_word = (
            near
            and len(text) < MIN_LETTERS_TO_SWAP
            and sorted(near[0]) != sorted(text)
            and len(near[0]) == len(text)
        )
        return [replace(word, text=near[0]) if near and not is_other_word else word]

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
            for stop, senses in self.operators.starting_at(texts, start):
                is_idle = all(map(self.is_idle, words[start:stop]))
                for sense in senses:
                    yield Operator(
                        start=start, stop=stop, name=sense.name, scale=sense.scale, optional=is_idle
                    )

    def _cues(
        self, words: Sequence[Word], masked: Sequence[str], origins: Sequence[int], matches: Iterable[Match]
    ) -> tuple[list[Cue], list[Cue]]:
        found: dict[tuple[int, int], Cue] = {}
        for match in matches:
            own = [origins[position] for position in match.positions if not is_slot(masked[position])]
            if not own:
                continue
            # Where a pattern reaches across an entity, its cue is the part with the most to say.
            is_broken = any(is_slot(word) for word in masked[match.positions[0] : match.positions[-1]])
            said = [words[position] for position in own]
            if is_broken:
                own = [
                    max(
                        own,
                        key=lambda position: (not self.is_idle(words[position]), len(words[position].text)),
                    )
                ]
            cue = found.setdefault((own[0], own[-1] + 1), Cue(start=own[0], stop=own[-1] + 1))
            cue.is_interrogative |= any(word.text in self.lexicon.groups["interrogatives"] for word in said)
            cue.optional = all(map(self.is_idle, said)) and not cue.is_interrogative
            self.add_to(cue, match, as_verb=match.is_derived)
        function_words = self.lexicon.function_words
        is_hint = {
            span: cue.optional
            and not cue.filters
            and all(w.text in function_words for w in words[slice(*span)])
            for span, cue in found.items()
        }
        return [c for span, c in found.items() if not is_hint[span]], [
            c for span, c in found.items() if is_hint[span]
        ]

    def _plausible(
        self, values: list[Value], others: Sequence[Mention], words: Sequence[Word]
    ) -> Iterator[Value]:
        """Without the values that are better explained as ordinary words."""
        wholes = [value for value in values if any(found.is_whole for found in value.found.values())]
        for value in values:
            span = range(value.start, value.stop)
            said = [words[position] for position in span]
            rivals = [
                m for m in (*others, *wholes) if m is not value and not (m.optional or isinstance(m, Number))
            ]
            is_explained = all(
                self.is_idle(words[position]) or any(m.start <= position < m.stop for m in rivals)
                for position in span
            )
            is_slight = all(w.text in self.lexicon.function_words or len(w.text) == 1 for w in said)
            is_light = all(map(self.is_idle, said))
            introduced = {c for m in others if isinstance(m, Cue) and m.stop == value.start for c in m.nouns}
            is_marked = said[0].is_capitalised and said[0].text != "i"
            is_explained |= len(said) == 1 and self._describes_a_category(value, others, words)
            value.found = {
                column: found
                for column, found in value.found.items()
                if (found.is_whole or not is_explained or (is_marked and len(said) > 1))
                and (
                    not (is_slight or (is_light and column.is_label))
                    or is_marked
                    or bool({column, column.table} & introduced)
                )
            }
            if value.found:
                yield value

    def _describes_a_category(self, value: Value, others: Sequence[Mention], words: Sequence[Word]) -> bool:
        """ "Bistro food" is a kind of food, whatever has Bistro in its name."""
        heads = [
            c
            for m in others
            if isinstance(m, Cue) and m.start == value.stop and not m.optional
            for c in m.nouns
        ]
        is_category = any(
            isinstance(c, Field) and c.kind is Kind.TEXT and c.distinct < c.table.row_count / 2 for c in heads
        )
        is_definite = value.start > 0 and words[value.start - 1].text in self.lexicon.groups["definite"]
        return is_category and not is_definite and not value.found.keys() & set(heads)


def pattern_words(relations: Iterable[Relation], lexicon: Lexicon) -> frozenset[str]:
    return frozenset(
        word
        for relation in relations
        for pattern in relation.patterns
        for word in pattern
        if word not in lexicon.function_words and not word.isdigit()
    )
