"""What to make of the few words that nothing explains. With no good guess, the question is declined."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import mean

from quoth.language.phonetics import likeness
from quoth.tables.schema.model import Field, Kind, Table
from quoth.tables.schema.values import name_words
from quoth.tables.tag.lexicon import cell_words, closed_classes, concept_stems
from quoth.tables.tag.meaning import is_ordinary, nearness
from quoth.tables.tag.mentions import Cue, Mention, Operator, RelationMention, Value
from quoth.tables.tag.tagger import Tagged, Tagger
from quoth.tables.tag.words import root
from quoth.types.sheet import CellType

MAX_UNEXPLAINED_WORDS = 3
MAX_CATEGORY_VALUES = 40
"""A column with few values is a set of choices, which people put in their own words."""
# Cosines of single words, where unrelated ones score about 0.3.
MIN_SYNONYM = 0.69
MIN_SYNONYM_LEAD = 0.03
"""Over the column's next value: a word near them all is another of their kind."""
MIN_OTHER_CONCEPT = 0.8
"""For a word that the lexicon knows to mean something that no column is about."""
MIN_TABLE_NOUN = 0.55
MIN_VERB = 0.5
MIN_SAME_KIND = 0.33
"""The mean over a column's three nearest values."""
MIN_CLASS_SHARE = 0.3
NEAR_BEST = 0.1
MIN_DISTANT_LIKENESS, MIN_LIKENESS_LEAD = 0.58, 0.1
"""In sound, where unrelated names score about 0.3; and over the next most like name."""
GUESS_SCORE = 0.6
KIND_GLOSSES = {"place": ("place", "location", "room", "building"), "person": ("person", "worker", "company")}


def guess(tagged: Tagged, tagger: Tagger) -> list[list[Mention]] | None:
    """A slot for each run of unexplained words, or None if some run cannot be placed."""
    if len(tagged.unexplained) > MAX_UNEXPLAINED_WORDS:
        return None
    slots = []
    for _, group in groupby(enumerate(tagged.unexplained), key=lambda pair: pair[1] - pair[0]):
        positions = [position for _, position in group]
        if whole := list(_Run(tagged, tagger, positions[0], positions[-1] + 1).readings()):
            slots.append(whole)
        elif len(positions) == 1:
            return None
        else:
            slots += [list(_Run(tagged, tagger, at, at + 1).readings()) for at in positions]
    return slots if all(slots) else None


def _is_of_class(column: Field, members: frozenset[str]) -> bool:
    return sum(str(value).lower() in members for value in column.values) > MIN_CLASS_SHARE * column.distinct


class _Run:
    def __init__(self, tagged: Tagged, tagger: Tagger, start: int, stop: int) -> None:
        self.tagged, self.tagger, self.start, self.stop = tagged, tagger, start, stop
        self.groups, language = tagger.lexicon.groups, tagger.lexicon.language
        self.words = tagged.words
        self.text = " ".join(word.written.lower() for word in self.words[start:stop])
        self.before = self.words[start - 1].text if start else ""
        self.after = self.words[stop].text if stop < len(self.words) else ""
        self.follows_article = self.before in self.groups["determiners"] | self.groups["definite"]
        self.is_concept = root(self.words[start].text, language) in concept_stems(language)
        self.categories = [
            column
            for column in tagger.schema.fields
            if column.type is CellType.TEXT and column.kind in (Kind.TEXT, Kind.PLACE) and column.is_listed
        ]

    def readings(self) -> Iterator[Mention]:
        if certain := self._of_closed_class():
            yield self._absent(certain)
        elif person := self._misheard_person():
            yield person
        elif self.text in self.groups["interrogatives"]:
            yield from self._unlisted_kind()
        elif not any(word.number is not None for word in self.words[self.start : self.stop]):
            meant = [found for found in (self._cue(), self._synonym()) if found]
            yield from meant
            if not meant and (columns := self._introduced() or self._of_same_kind()):
                yield self._absent(columns)
            if not meant and self._is_verb() and not self.is_concept:
                yield Operator(start=self.start, stop=self.stop, name="verb")

    def _misheard_person(self) -> Value | None:
        """Where only a name can stand, as in "Dr …" or "what does … teach", a distant likeness will do."""
        verbs = (c for m in self._neighbours(after=True) if isinstance(m, Cue) for c in m.verbs)
        acts = any(isinstance(c, Field) and c.kind is Kind.PERSON for c in verbs)
        if self.is_concept or not (acts or self.after == "s" or self.before in cell_words("titles")):
            return None
        heard = "".join(word.text for word in self.words[self.start - (self.before == "a") : self.stop])
        people = [c for c in self.tagger.schema.fields if c.kind is Kind.PERSON and c.is_listed]
        names = {word for column in people for cell in column.values for word in name_words(str(cell))}
        ranked = sorted(((likeness(heard, name), name) for name in names), reverse=True)
        if len(ranked) < 2 or ranked[0][0] < max(MIN_DISTANT_LIKENESS, ranked[1][0] + MIN_LIKENESS_LEAD):
            return None
        score, name = ranked[0]
        bearers = {c: tuple(cell for cell in c.values if name in name_words(str(cell))) for c in people}
        found = {c: RelationMention(cells, score, is_exact=False) for c, cells in bearers.items() if cells}
        return Value(start=self.start, stop=self.stop, found=found)

    def _unlisted_kind(self) -> Iterator[Cue]:
        """ "Where" or "who", with no column known to be a place or a person: one whose header is like one."""
        for kind, glosses in KIND_GLOSSES.items():
            if (self.text,) in self.tagger.lexicon.kinds[kind][0]:
                unknown = [c for c in self.categories if c.words and not c.concepts and not c.is_label]
                scores = {c: max(nearness(" ".join(c.words), glosses)) for c in unknown}
                if nouns := {column: score for column, score in scores.items() if score >= MIN_TABLE_NOUN}:
                    yield Cue(
                        start=self.start, stop=self.stop, nouns=dict(nouns.items()), is_interrogative=True
                    )

    def _absent(self, columns: Sequence[Field]) -> Value:
        return Value(
            start=self.start, stop=self.stop, found=dict.fromkeys(columns, RelationMention((), GUESS_SCORE))
        )

    def _of_closed_class(self) -> list[Field]:
        return [
            column
            for members in closed_classes()
            if self.words[self.stop - 1].text in members
            for column in self.categories
            if _is_of_class(column, members)
        ]

    def _neighbours(self, *, after: bool) -> list[Mention]:
        """What the stretch just after may be, or the one before, past a preposition."""
        edge = self.stop if after else self.start - (self.before in self.groups["prepositions"])
        return [m for slot in self.tagged.slots for m in slot if (m.start if after else m.stop) == edge]

    def _is_verb(self) -> bool:
        """A verb comes after its subject or a question word, and has something that it is said of."""
        word = self.words[self.start]
        is_noun = self.follows_article and self.before not in ("what", "s")
        previous = self._neighbours(after=False)
        is_counted = any(isinstance(m, Operator) and m.name in ("count", "amount") for m in previous)
        if self.stop - self.start > 1 or is_noun or is_counted or word.is_capitalised or not self.start:
            return False
        is_object = self.before in self.groups["light"] - self.groups["row_nouns"] and not previous
        if (
            is_object
            or self.before in self.groups["prepositions"] - {"to"}
            or self.after in self.groups["auxiliaries"]
        ):
            return False
        entities = [slot[0] for slot in self.tagged.slots if not isinstance(slot[0], Cue | Operator)]
        gaps = [self.words[self.stop : m.start] for m in entities if m.start >= self.stop]
        has_object = any(all(map(self.tagger.lexicon.is_idle, gap)) for gap in gaps)
        is_inverted = any(w.text in self.groups["auxiliaries"] for w in self.words[: self.start])
        return has_object or (
            is_inverted and any(m.stop <= self.start for m in entities) and len(word.text) > 2
        )

    def _cue(self) -> Cue | None:
        if self.stop - self.start > 1 or self._is_name():
            return None
        cue = Cue(start=self.start, stop=self.stop)
        matches = self.tagger.engine.suggested([word.text for word in self.words], [self.start])
        best = max((match.score for match in matches), default=0)
        for match in matches:
            subject = self.tagger.subjects.get(match.relation.partition(":")[2])
            # What was learnt from examples scores 1, and holds for words that the embedder does not know.
            is_meaningful = match.score == 1 or is_ordinary(self.text)
            if is_meaningful and match.score >= max(self._needed(subject), best - NEAR_BEST):
                self.tagger.add_to(cue, match, as_verb=self._is_verb())
        return cue if cue.nouns or cue.verbs or cue.filters else None

    def _needed(self, subject: object) -> float:
        """How near in meaning the word must be: less where its place already says what it is."""
        if isinstance(subject, Table):
            follows_value = any(
                isinstance(m, Value) and m.stop == self.start for m in self._neighbours(after=False)
            )
            is_head = follows_value or self.follows_article or self.before == "many"
            return MIN_TABLE_NOUN if is_head or self._is_verb() else MIN_SYNONYM
        if self.is_concept:
            return MIN_OTHER_CONCEPT
        is_person = isinstance(subject, Field) and subject.kind is Kind.PERSON  # To invent is not to teach.
        return MIN_VERB if self._is_verb() and not is_person else MIN_SYNONYM

    def _nearest(self, column: Field) -> list[tuple[float, str]]:
        values = [str(value) for value in column.values[:MAX_CATEGORY_VALUES]]
        return sorted(
            zip(nearness(self.text, [value.lower() for value in values]), values, strict=True), reverse=True
        )

    def _synonym(self) -> Value | None:
        found = {}
        for column in () if self.text.endswith("ing") and self._is_verb() else self.categories:
            is_closed = any(_is_of_class(column, members) for members in closed_classes())
            if (
                1 < column.distinct <= MAX_CATEGORY_VALUES
                and column.kind is Kind.TEXT
                and not (column.is_unique or is_closed)
            ):
                (best, value), (second, _), *_ = self._nearest(column)
                is_nearest = best >= max(MIN_SYNONYM, second + MIN_SYNONYM_LEAD)
                if is_nearest and is_ordinary(self.text) and is_ordinary(value.lower()):
                    found[column] = RelationMention((value,), best)
        return Value(start=self.start, stop=self.stop, found=found) if found else None

    def _introduced(self) -> list[Field]:
        """The columns of "Korean food", "serves Korean" and "directed by Spielberg"."""
        if self.before in self.groups["definite"] or (
            self.before in self.groups["auxiliaries"] and not self._is_name()
        ):
            return []
        heads = [
            c
            for m in self._neighbours(after=True)
            if isinstance(m, Cue) and not m.is_interrogative
            for c in m.nouns
        ]
        cues = [m for slot in self.tagged.slots for m in slot if isinstance(m, Cue)]
        before = [m for m in self._neighbours(after=False) if isinstance(m, Cue) and not m.is_interrogative]
        governed = [
            c
            for m in before
            for c in (*m.verbs, *m.nouns)
            if not m.optional or self._is_name() or "food" in c.concepts
        ]
        agents = [m for m in cues if not m.optional] or [
            hint for hint in self.tagged.hints if hint.stop == self.start
        ]
        acting = [c for m in agents for c in m.verbs if isinstance(c, Field) and c.kind is Kind.PERSON]
        columns = [c for c in heads + governed if c in self.categories and not c.is_label]
        return [c for c in columns + acting * self._is_name() if isinstance(c, Field)]

    def _is_name(self) -> bool:
        return self.words[self.start].is_capitalised and self.tagger.lexicon.language != "de"

    def _of_same_kind(self) -> list[Field]:
        """The column of "a kosher restaurant" or "in Paris": the one whose values the words are most like."""
        tables = {
            t
            for m in self._neighbours(after=True)
            if isinstance(m, Cue)
            for t in m.nouns
            if isinstance(t, Table)
        }
        is_place = self._is_name() and self.before in self.groups["locatives"]
        describes = bool(tables) or (self.after in self.groups["row_nouns"] and self.start > 0)
        if self.is_concept or not (describes or is_place):
            return []
        scores = {
            column: mean(score for score, _ in self._nearest(column)[:3])
            for column in self.categories
            if not column.is_unique
            and (column.kind is Kind.PLACE) != describes
            and column.distinct + is_place > 2
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return [best] if best and scores[best] >= MIN_SAME_KIND else []
