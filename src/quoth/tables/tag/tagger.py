"""Cutting a question into mentions: entities first, then the relations that it entails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from quoth.language.spelling import can_be_misspelt, compound_parts, respelt_as
from quoth.store.tables import TableStore
from quoth.tables.engines.relations import Engine, Match, Relation, is_slot
from quoth.tables.parse.plausibility import plausible
from quoth.tables.schema.entries import searched_entries
from quoth.tables.schema.model import Field, Filter, Kind, Schema, Table
from quoth.tables.schema.values import ValueIndex
from quoth.tables.tag.dates import find_moments
from quoth.tables.tag.homophones import as_meant
from quoth.tables.tag.lexicon import Lexicon, Sense, closed_classes, concept_stems, unsaid_words
from quoth.tables.tag.mentions import Clock, Cue, Days, Mention, Number, Operator, Value
from quoth.tables.tag.segments import segmented
from quoth.tables.tag.words import Phrases, Word, fluent, root, split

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
        cues, hints = self._cues(words, masked, origins, matches)
        fixed = [*cues, *self._operators(words), *(e for e in entities if not isinstance(e, Value))]
        values = plausible([e for e in entities if isinstance(e, Value)], fixed, words, self.lexicon)
        slots = segmented([*values, *fixed], words, self.lexicon)
        covered = {position for slot in slots for position in range(slot[0].start, slot[0].stop)}
        covered |= {origins[position] for match in matches for position in match.positions}
        unexplained = [
            position
            for position, word in enumerate(words)
            if position not in covered and not self.lexicon.is_idle(word)
        ]
        return Tagged(words, slots, hints, unexplained, masked, [match.relation for match in matches])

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
            for stop, senses in self.operators.starting_at(texts, start):
                is_idle = all(map(self.lexicon.is_idle, words[start:stop]))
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
                own = [max(own, key=lambda at: (not self.lexicon.is_idle(words[at]), len(words[at].text)))]
            cue = found.setdefault((own[0], own[-1] + 1), Cue(start=own[0], stop=own[-1] + 1))
            cue.is_interrogative |= any(word.text in self.lexicon.groups["interrogatives"] for word in said)
            cue.optional = all(map(self.lexicon.is_idle, said)) and not cue.is_interrogative
            self.add_to(cue, match, as_verb=match.is_derived)
        hints = [cue for cue in found.values() if self._is_hint(cue, words)]
        return [self._with_its_who(cue, words) for cue in found.values() if cue not in hints], hints

    def _is_hint(self, cue: Cue, words: Sequence[Word]) -> bool:
        said = {word.text for word in words[cue.start : cue.stop]}
        return cue.optional and not cue.filters and said <= self.lexicon.function_words

    def _with_its_who(self, cue: Cue, words: Sequence[Word]) -> Cue:
        """ "Who is the recipient of" asks for that column, though nothing shows that it holds people."""
        if cue.start < 3 or cue.stop == len(words) or not cue.nouns or cue.optional:
            return cue
        who, verb, article = (word.text for word in words[cue.start - 3 : cue.start])
        groups = self.lexicon.groups
        is_asked = (
            (who,) in self.lexicon.kinds[Kind.PERSON][0]
            and verb in groups["auxiliaries"]
            and article in groups["definite"]
            and words[cue.stop].text in groups["prepositions"]
        )
        is_plain = all(isinstance(c, Field) and c.kind is Kind.TEXT and not c.is_label for c in cue.nouns)
        return replace(cue, start=cue.start - 3) if is_asked and is_plain else cue


def pattern_words(relations: Iterable[Relation], lexicon: Lexicon) -> frozenset[str]:
    return frozenset(
        word
        for relation in relations
        for pattern in relation.patterns
        for word in pattern
        if word not in lexicon.function_words and not word.isdigit()
    )
