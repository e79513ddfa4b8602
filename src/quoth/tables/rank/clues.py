"""A tagged question, indexed for the steps that are built from it.

Features are named by short phrases. Some quote words of the question, in double quotes, as stems.
A set of the question's words is held as the bits of an int.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from quoth.tables.query import Condition, Order, Selection
from quoth.tables.schema.model import Field, Kind, Schema, Table
from quoth.tables.tag.lexicon import concept_stems
from quoth.tables.tag.mentions import Cue, Mention, Number, Operator, Value
from quoth.tables.tag.tagger import Tagged
from quoth.tables.tag.words import root, singular

MAX_TABLES = 6
MAX_UNNAMED_COLUMNS = 8
"""Of each table, the columns that are tried for a part of a query though no word points at them."""
MAX_NAMED_COLUMNS = 12
MAX_TERSE_WORDS = 6
"""A longer request with no question word is likely to hold small talk."""

_ENTITIES = ("value", "fragment", "number", "days", "clock", "name")
"""Classes of words that are quoted by their class, as they differ from one table to the next."""

_OF_PLANS = (
    "session",
    "teacher",
    "topic",
    "task",
    "course",
    "homework",
    "deadline",
    "phone",
    "email",
    "price",
    "food",
    "address",
    "assessor",
)

Features = dict[str, float]
M = TypeVar("M", bound=Mention)


@dataclass(slots=True, eq=False)
class Step:
    """A part of a query, with the evidence for it."""

    name: str
    features: Features
    claimed: int = 0
    """The words that it is made of, which no other step may have."""
    leaned_on: int = 0
    """The words that name its column. Sharing them is a feature."""
    explained: int = 0
    """The words that agree with it."""
    conditions: tuple[Condition, ...] = ()
    order: Order | None = None
    selection: Selection | None = None
    score: float = 0.0


def bits(*mentions: Mention | None) -> int:
    """The words of the mentions."""
    words = 0
    for mention in filter(None, mentions):
        words |= (1 << mention.stop) - (1 << mention.start)
    return words


def weighted(features: Features, weights: Mapping[str, float]) -> float:
    """The sum of the features, each times its weight."""
    return sum([weights[name] * value for name, value in features.items() if name in weights])


def sort_of(column: Field) -> str:
    """The column's kind, told more finely where questions treat columns of one kind differently."""
    if column is column.table.position:
        return "position"
    if column.is_link or column.is_range:
        return "link" if column.is_link else "range"
    if column.is_serial:
        return "serial"
    if column.kind is Kind.TEXT:
        return "label" if column.is_label else "numeric text" if column.is_numeric else "text"
    return f"{column.kind} label" if column.is_label else column.kind


class Clues:
    """What a question's words point at, and where they stand in it."""

    def __init__(self, tagged: Tagged, schema: Schema, now: datetime) -> None:
        self.schema, self.now, self.lexicon = schema, now, tagged.lexicon
        self.words, self.mentions = tagged.words, tagged.mentions
        self.stems = [root(word.text, self.lexicon.language) for word in self.words]
        self._nouns = {singular(word.text, self.lexicon.language) for word in self.words}
        self._operators = self.all(Operator)
        self.cues: dict[Field | Table, list[Cue]] = defaultdict(list)
        for cue in self.all(Cue):
            for subject in {**cue.nouns, **cue.verbs}:
                self.cues[subject].append(cue)
        self._long_nouns = [cue for cue in self.all(Cue) if cue.nouns and cue.stop - cue.start > 1]
        self.classes = [self._class_of(at) for at in range(len(self.words))]
        mark = "" if self.lexicon.language == "en" else f"{self.lexicon.language}:"
        self._shapes = [
            f"<{kind}>" if kind in _ENTITIES else mark + stem
            for kind, stem in zip(self.classes, self.stems, strict=True)
        ]
        self._plain = {shape for shape in self._shapes if shape[0] != "<"}
        asking = [*self.operators("count", "amount", "which", "how", "explain"), *self.operators("asking")]
        self.asking = min(asking, key=lambda m: (m.name == "explain", m.start, -m.stop), default=None)
        self.wh = self.asking.scale[0] if self.asking and self.asking.name == "asking" else "none"
        self.wh = self.asking.name if self.asking and self.wh == "none" else self.wh
        """The kind of question: `count`, `which`, `person`, `date`, `none` and so on."""
        after = range(self.asking.stop if self.asking else 0, len(self.words))
        self.focus = next((at for at in after if self._is_content(at) and "op " not in self.classes[at]), -1)
        """The first word with a meaning after the question word: what is asked for, most often."""
        self.tables = self._tables()
        self.setting = "a plan" if schema.links or any(map(self._is_plan, self.tables[:1])) else "a record"
        """People ask other things of a timetable than of last season's results, and leave less unsaid."""

    def all(self, kind: type[M]) -> list[M]:
        """The mentions of one class."""
        return [mention for mention in self.mentions if isinstance(mention, kind)]

    def operators(self, *names: str) -> list[Operator]:
        """The operators with any of the names."""
        return [operator for operator in self._operators if operator.name in names]

    def columns(self, *kinds: Kind, numeric: bool = False) -> Iterator[Field]:
        """A bounded number of the columns of some kinds, or of all: those named, and the first few others."""
        for table in self.tables:
            fitting = [c for c in table.fields if c.kind in kinds or (c.is_numeric if numeric else not kinds)]
            fitting = [c for c in fitting if c.kind is not Kind.KEY or "id" in self._nouns]
            named = sorted((c for c in fitting if self.cues.get(c)), key=lambda c: -self.header_share(c))
            others = sorted((c for c in fitting if not self.cues.get(c)), key=lambda c: not c.is_label)
            yield from named[:MAX_NAMED_COLUMNS] + others[:MAX_UNNAMED_COLUMNS]

    def gap(self, first: Mention, second: Mention) -> int:
        """How many words with a meaning lie between two mentions, up to 3."""
        between = range(min(first.stop, second.stop), max(first.start, second.start))
        return min(sum(map(self._is_content, between)), 3)

    def header_share(self, column: Field) -> float:
        """How much of the column's header the question says."""
        telling = [word for word in column.words if word not in self.lexicon.function_words]
        return sum(singular(w, self.lexicon.language) in self._nouns for w in telling) / max(len(telling), 1)

    def is_outdone(self, subject: Field | Table) -> bool:
        """Whether its words are all within longer names of others, as "office" is in "office hours"."""
        own = [cue for cue in self.cues.get(subject, ()) if not cue.is_interrogative]
        longer = [bits(cue) for cue in self._long_nouns if subject not in cue.nouns]
        return bool(own) and all(any(bits(c) != b == b | bits(c) for b in longer) for c in own)

    def worded(self, name: str, *positions: int) -> Features:
        """A feature for the words at some positions, together."""
        said = " ".join(self._shapes[at] if 0 <= at < len(self.words) else "|" for at in positions)
        return {f'{name} "{said}"': 1.0}

    def bag(self, name: str) -> Features:
        """A feature for each word that is not a value, and for the kind of question."""
        found = {f'{name} with "{word}"': 0.5 for word in sorted(self._plain)}
        return found | dict.fromkeys(
            (name, f"{name} in a {self.wh} question", f"{name} in {self.setting}"), 1.0
        )

    def agreeing(self, *subjects: Field | Table) -> int:
        """The words that point at any of the columns or at their tables, question words and guesses aside."""
        tables = (subject.table for subject in subjects if isinstance(subject, Field))
        cues = (cue for subject in (*subjects, *tables) for cue in self.cues.get(subject, ()))
        return bits(*(cue for cue in cues if not (cue.is_interrogative or cue.is_guess)))

    def step(self, name: str, column: Field, mentions: Sequence[Mention], *signs: str) -> Step:
        """A step that applies the mentions to a column, with what the other words say for that column."""
        claimed, first = bits(*mentions), mentions[0]
        step = Step(name, dict.fromkeys((name, *signs), 1.0), claimed, explained=self.agreeing(column))
        step.features |= {f"{name} on {about}": 1.0 for about in (sort_of(column), *column.concepts[:1])}
        step.features[f"{name} in {self.setting}"] = 1.0
        step.features[f"{name} by a part of another's name"] = self.is_outdone(column)
        step.features[f"{name}: share of header"] = self.header_share(column)
        step.features[f"{name}: table named"] = bool(self.cues.get(column.table))
        for cue in self.cues.get(column, ()):
            place = "before" if cue.stop <= first.start else "after"
            if bits(cue) & claimed:
                place = "inside"
            elif cue.stop == first.start or cue.start == first.stop:
                place = f"just {place}"
            elif min(self.gap(cue, mention) for mention in mentions):
                place = "apart"
            role = "question word" if cue.is_interrogative else self.role(cue, column)
            step.features[f"{name}: {role} {place}"] = cue.score(column)
            if place != "apart" and not cue.optional:
                step.leaned_on |= bits(cue)
        return step

    def role(self, cue: Cue, subject: Field | Table) -> str:
        """How a cue points at a column or table."""
        if cue.is_guess:
            return "guess"
        said = {root(word, self.lexicon.language) for word in subject.words}
        is_header = not said.isdisjoint(self.stems[cue.start : cue.stop])
        return (
            "header" if is_header else "light " * cue.optional + ("noun" if subject in cue.nouns else "verb")
        )

    def unexplained(self, at: int) -> Features:
        """The features of leaving one word out of a query."""
        kind = self.classes[at]
        features = {f"left {kind}": 1.0, f"left {kind} in {self.setting}": 1.0}
        features |= self.worded("left", at)
        if self._is_content(at):
            before = self.words[at - 1].text if at else ""
            groups = ("determiners", "prepositions", "auxiliaries")
            place = next((group for group in groups if before in self.lexicon.groups[group]), "other")
            features |= self.worded(f"left {kind.split()[0]} after", at - 1)
            manner = "chat" if self.wh == "none" and len(self.words) > MAX_TERSE_WORDS else "question"
            features[f"left a word in {self.setting}"] = 1.0
            features[f"left {kind.split()[0]} of a {manner} in {self.setting}"] = 1.0
            features |= {"left a word": 1.0, f"left {kind.split()[0]} after {place}": 1.0}
        if at == self.focus:
            is_next = self.asking is not None and self.asking.stop == at
            features[f"left {kind.split()[0]} as {'head' if is_next else 'focus'} of {self.wh}"] = 1.0
        return features

    def declining(self) -> Features:
        """The features of giving no answer: what the question says of itself, whatever the tables hold."""
        features = {"question": 1.0, f"{self.wh} question": 1.0, "words": len(self.words) / 10}
        features["past tense"] = any(word.text in self.lexicon.groups["past"] for word in self.words)
        features["first person"] = any(word.text in self.lexicon.groups["speaker"] for word in self.words)
        features[f"{self.wh} question in {self.setting}"] = 1.0
        start = self.asking.start if self.asking else 0
        for size in (1, 2, 3):
            features |= self.worded("opening", *range(start, start + size))
        features |= self.worded("closing", len(self.words) - 1) | self.bag("any")
        return {f"decline {name}": value for name, value in features.items()}

    def _is_plan(self, table: Table) -> bool:
        years = {
            str(cell)[:4] for c in table.of_kind(Kind.DATE) if not c.year_assumed for cell in c.values[:9]
        }
        return str(self.now.year) in years or not table.all_concepts.isdisjoint(_OF_PLANS)

    def _is_content(self, at: int) -> bool:
        return not self.classes[at].startswith("idle")

    def _class_of(self, at: int) -> str:
        """The strongest thing that the word may be."""
        word, own = self.words[at], [m for m in self.mentions if m.start <= at < m.stop]
        found = {_class_of(mention) for mention in own if not mention.optional}
        is_operator = any(n.startswith("op ") for n in found) and word.text not in self.lexicon.function_words
        is_named = bool(found & {"value", "noun"}) and word.text not in self.lexicon.function_words
        is_firm = is_operator or is_named or found & {"days", "clock", "op not", "op which"}
        if self.lexicon.is_idle(word) and not is_firm:
            return "idle cue" if any(isinstance(mention, Cue) for mention in own) else "idle"
        if "op filler" in found:
            return "idle"
        ranked = ("days", "clock", "value", "number", *sorted(n for n in found if n.startswith("op ")))
        known = next((name for name in (*ranked, "noun", "verb", "fragment") if name in found), None)
        if known or self.stems[at] in concept_stems(self.lexicon.language):
            return known or "concept"
        return "name" if word.is_capitalised and self.lexicon.language != "de" else "unknown"

    def _tables(self) -> list[Table]:
        """Those that the question says most about."""
        weights = Counter(dict.fromkeys(self.schema.tables, 0))
        for value in self.all(Value):
            weights.update({c.table: 2 for c, named in value.found.items() if not named.guess})
        for cue in self.all(Cue):
            weights.update(_homes(() if cue.optional else (*cue.nouns, *cue.verbs)))
        return [table for table, _ in weights.most_common(MAX_TABLES)]


def _homes(subjects: Iterable[Field | Table]) -> set[Table]:
    return {subject.table if isinstance(subject, Field) else subject for subject in subjects}


def _class_of(mention: Mention) -> str:
    if isinstance(mention, Operator):
        return f"op {mention.name}"
    if isinstance(mention, Cue):
        return "" if mention.is_guess or mention.is_interrogative else "noun" if mention.nouns else "verb"
    if isinstance(mention, Value):
        named = [one for one in mention.found.values() if not one.guess]
        is_long = mention.stop - mention.start > 1
        return "value" if any(one.is_whole or is_long for one in named) else "fragment" if named else ""
    return "number" if isinstance(mention, Number) else type(mention).__name__.lower()
