"""One choice of meaning for each mention, read from one table, and the account of what has been used."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from quoth.tables.plan import Plan, Unexplained
from quoth.tables.schema.model import Field, Schema, Table
from quoth.tables.tag.lexicon import Lexicon
from quoth.tables.tag.mentions import Cue, Mention, Operator
from quoth.tables.tag.words import Word, singular

# What a column gains or loses as a candidate, where matching it at all is worth about 1.
JOIN_COST = 0.2
ADJACENT_CUE, DISTANT_CUE, HINT = 1.0, 0.5, 0.3
WHOLE_HEADER = 0.3

M = TypeVar("M", bound=Mention)


class Reading:
    def __init__(
        self,
        schema: Schema,
        lexicon: Lexicon,
        words: Sequence[Word],
        mentions: Sequence[Mention],
        hints: Sequence[Cue],
        root: Table,
    ) -> None:
        self.schema, self.lexicon, self.words = schema, lexicon, words
        self.mentions, self.hints = mentions, hints
        self.plan = Plan(root)
        self.cues = self.all(Cue)
        self.routes = schema.routes(
            root, {c for cue in self.cues for c in (*cue.nouns, *cue.verbs) if isinstance(c, Field)}
        )
        self.fields = [column for table in self.routes for column in table.fields]
        self.used: set[Mention] = set()
        self.tables = {root}
        self._nouns = {singular(word.text, lexicon.language) for word in words}

    def all(self, kind: type[M]) -> list[M]:
        return [mention for mention in self.mentions if isinstance(mention, kind)]

    def operators(self, *names: str) -> list[Operator]:
        return [
            operator
            for operator in self.all(Operator)
            if operator.name in names and operator not in self.used
        ]

    def says(self, position: int, group: str) -> bool:
        return 0 <= position < len(self.words) and self.words[position].text in self.lexicon.groups[group]

    def has(self, group: str) -> bool:
        return any(word.text in self.lexicon.groups[group] for word in self.words)

    def beside(self, mention: Mention, step: int) -> Iterator[Mention]:
        """The mentions on one side, nearest first, leaving out mere filler."""
        if mention not in self.mentions:  # A hint.
            return iter(())
        position = self.mentions.index(mention)
        others = self.mentions[position + 1 :] if step > 0 else self.mentions[:position][::-1]
        return (other for other in others if not (isinstance(other, Operator) and other.name == "filler"))

    def neighbours(self, mention: Mention) -> Iterator[Mention]:
        """The nearest mention on each side that is no operator, unless a new clause starts between."""
        for step in (1, -1):
            for other in self.beside(mention, step):
                if isinstance(other, Operator) and other.name in ("and", "or", "which"):
                    break
                if not isinstance(other, Operator):
                    yield other
                    if not other.optional:
                        break

    def support(self, column: Field, mention: Mention) -> float:
        """How strongly the rest of the question points at this column for this mention."""
        near = list(self.neighbours(mention))
        total = sum(
            cue.score(column) * (ADJACENT_CUE if cue in near else DISTANT_CUE) * (0.5 if cue.optional else 1)
            for cue in self.cues
            if cue is not mention and not cue.is_interrogative and cue not in self.used
        )
        return total + self.hinted(column, mention)

    def hinted(self, column: Field, mention: Mention) -> float:
        """For the "from" of "from Rome", the "off" of "off on Friday" and the "has" of "who has"."""
        is_asking = isinstance(mention, Cue) and mention.is_interrogative

        def leads_in(hint: Cue) -> bool:
            may_skip = self.says(hint.stop, "determiners") or self.says(hint.stop, "locatives")
            return mention.start == hint.stop or (may_skip and mention.start == hint.stop + 1)

        hints = (hint for hint in self.hints if hint.score(column))
        return HINT * any(leads_in(hint) or (is_asking and hint.start == mention.stop) for hint in hints)

    def header_share(self, column: Field) -> float:
        telling = [word for word in column.words if word not in self.lexicon.function_words]
        said = sum(singular(word, self.lexicon.language) in self._nouns for word in telling)
        return said / max(len(telling), 1)

    def cost(self, table: Table) -> float:
        """Of the joins that using this table would add."""
        return JOIN_COST * sum(
            not {link.child.table, link.parent.table} <= self.tables for link in self.routes[table]
        )

    def best(self, scores: dict[Field, float]) -> list[Field]:
        """The best column that can be reached, and any others of its table that do exactly as well."""
        net = {
            column: score - self.cost(column.table) + WHOLE_HEADER * self.header_share(column)
            for column, score in scores.items()
            if column.table in self.routes
        }
        if not net:
            raise Unexplained
        top = max(net, key=net.__getitem__)
        return [column for column in net if column.table is top.table and net[column] > net[top] - 1e-6]

    def use(self, mention: Mention, score: float = 1.0) -> None:
        if mention not in self.used:
            self.used.add(mention)
            self.plan.score += score

    def join(self, table: Table) -> None:
        if table not in self.routes:
            raise Unexplained
        self.plan.score -= self.cost(table)
        for link in self.routes[table]:
            if link not in self.plan.joins:
                self.plan.joins.append(link)
                self.tables |= {link.child.table, link.parent.table}

    def attach(self, mention: Mention, columns: Iterable[Field]) -> None:
        """Use up the cues that only introduce a mention, as "week" does in "week 9"."""
        for column in columns:
            self.join(column.table)
            for cue in self.neighbours(mention):
                if isinstance(cue, Cue) and cue not in self.used and self._introduces(cue, column):
                    self.use(cue, cue.score(column))
                    is_sign = cue.stop - cue.start == 1 and not self.words[cue.start].text.isalpha()
                    if is_sign:  # "Cost under £10"
                        self.attach(cue, [column])

    def _introduces(self, cue: Cue, column: Field) -> bool:
        return (
            bool(cue.score(column)) and not cue.is_interrogative and not self._is_asked_outright(cue, column)
        )

    def _is_asked_outright(self, cue: Cue, column: Field) -> bool:
        """ "What time" asks, even beside a time; "what starts" does not."""
        before = next(self.beside(cue, -1), None)
        is_which = isinstance(before, Operator) and before.name == "which" and before.stop == cue.start
        return is_which and column in cue.nouns and column not in cue.verbs and not self.is_verb_like(cue)

    def is_verb_like(self, cue: Cue) -> bool:
        following = self.words[cue.stop].text if cue.stop < len(self.words) else ""
        is_inflected = self.lexicon.language == "en" and self.words[cue.stop - 1].text.endswith(("s", "ed"))
        return is_inflected and following not in {*self.lexicon.groups["auxiliaries"], "of", "for", "and", ""}

    def pinned(self) -> set[Field]:
        """The columns whose value the question gives, and those linked to them."""
        given = {
            c.subject
            for c in self.plan.conditions
            if c.pins and not c.negated and isinstance(c.subject, Field)
        }
        ends = [(link.child, link.parent) for link in self.schema.links]
        return given | {column for pair in ends if given.intersection(pair) for column in pair}
