"""Applying domain files to a schema."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from rapidfuzz import process

from quoth.errors import SourceError, UsageError
from quoth.store.table_queries import SheetReader, quoted
from quoth.tables.domain.file import Domain, WrittenRelation
from quoth.tables.engines.relations import Relation, is_slot
from quoth.tables.schema.headers import header_words
from quoth.tables.schema.model import Field, Kind, Link, Schema, Table
from quoth.tables.tag.lexicon import vocabulary_file
from quoth.tables.tag.words import Phrase
from quoth.types.sheet import Cell, CellType

_ENTITY_CLASSES = ("<date>", "<time>", "<number>")


@dataclass(slots=True)
class Binding:
    """What the domain files add to a schema. What names a table that is not there is left out and listed."""

    schema: Schema
    reader: SheetReader
    engine: str = "default"
    written: list[tuple[WrittenRelation, bool]] = field(default_factory=list)
    synonyms: dict[tuple[Field, Cell], list[str]] = field(default_factory=dict)
    errors: list[SourceError] = field(default_factory=list)
    _by_name: dict[str, tuple[str, Table | Field]] = field(default_factory=dict)
    """`subjects`, by their names in lower case."""

    def subjects(self) -> dict[str, Table | Field]:
        return {
            **{table.name: table for table in self.schema.tables},
            **{column.path: column for column in (*self.schema.fields, *self.schema.filters)},
        }

    def apply(self, domain: Domain) -> None:
        self.engine = domain.engine or self.engine
        self._index_names()
        for child, parent in domain.joins.items():
            with self._noting_errors():
                self._join(domain, child, parent)
        for table, column in domain.labels.items():
            with self._noting_errors():
                self._label(domain, table, column)
        # What is defined in SQL comes first, as other relations may name it.
        for relation in sorted(domain.relations, key=lambda relation: relation.sql is None):
            with self._noting_errors():
                self._relation(domain, relation)
        for column in domain.synonyms:
            with self._noting_errors():
                self._synonyms(domain, column)

    def relations(self, drafted: Iterable[Relation], language: str) -> list[Relation]:
        merged = {relation.name: relation for relation in drafted}
        for written, replaces in self.written:
            known = merged.get(written.name, Relation(written.name, ()))
            kept = () if replaces and language in written.patterns else known.patterns
            patterns = tuple(dict.fromkeys((*kept, *written.patterns.get(language, ()))))
            merged[written.name] = Relation(written.name, patterns, written.threshold or known.threshold)
        return list(merged.values())

    def _index_names(self) -> None:
        self._by_name = {name.lower(): (name, subject) for name, subject in self.subjects().items()}

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self.errors.append(error)

    def _find(self, domain: Domain, name: str, *keys: str) -> tuple[str, Table | Field]:
        """The subject, with its name as the tables spell it."""
        if name.lower() not in self._by_name:
            nearest = process.extractOne(name, list(self.subjects()))
            hint = f"the nearest is {nearest[0]!r}" if nearest else "add the tables first"
            raise domain.error(f"the library has no table or column {name!r}; {hint}", *keys)
        return self._by_name[name.lower()]

    def _column(self, domain: Domain, name: str, *keys: str) -> Field:
        _, found = self._find(domain, name, *keys)
        if not isinstance(found, Field):
            raise domain.error(f"{name!r} is no column; write table.column", *keys)
        return found

    def _join(self, domain: Domain, child_name: str, parent_name: str) -> None:
        child = self._column(domain, child_name, "joins", child_name)
        parent = self._column(domain, parent_name, "joins", child_name) if parent_name else None
        if not any(link.child is child and link.parent is parent for link in self.schema.links):
            self.schema.links = [link for link in self.schema.links if link.child is not child]
            self.schema.links += [Link(child, parent)] if parent else []

    def _label(self, domain: Domain, table: str, name: str) -> None:
        column = self._column(domain, f"{table}.{name}", "labels", table)
        column.table.label = column

    def _synonyms(self, domain: Domain, name: str) -> None:
        column = self._column(domain, name, "synonyms", name)
        cells = {str(cell).lower(): cell for cell in reversed(column.values)}
        for value, others in domain.synonyms[name].items():
            self.synonyms.setdefault((column, cells.get(value.lower(), value)), []).extend(others)

    def _relation(self, domain: Domain, written: WrittenRelation) -> None:
        role, _, name = written.name.partition(":")
        if role == "op":
            if name not in vocabulary_file("en")["operators"]:
                known = ", ".join(vocabulary_file("en")["operators"])
                raise domain.error(f"unknown operator {name!r}; there are {known}", written.name)
        elif written.sql is not None:
            name = self._define(domain, written, written.sql)
        else:
            name, _ = self._find(domain, name, written.name)
        patterns = {
            language: tuple(tuple(self._slotted(domain, written, words)) for words in found_patterns)
            for language, found_patterns in written.patterns.items()
        }
        self.written.append((replace(written, name=f"{role}:{name}", patterns=patterns), domain.replace))

    def _slotted(self, domain: Domain, written: WrittenRelation, words: Phrase) -> Iterator[str]:
        for word in words:
            is_column = is_slot(word) and word not in _ENTITY_CLASSES
            yield (
                self.schema.class_of(self._column(domain, word[1:-1], written.name, word))
                if is_column
                else word
            )

    def _define(self, domain: Domain, written: WrittenRelation, sql: str) -> str:
        """A condition or a column from SQL, which must be one expression over its table."""
        role, _, path = written.name.partition(":")
        table_name, _, name = path.rpartition(".")
        _, table = self._find(domain, table_name or path, written.name)
        _, taken = self._by_name.get(path.lower(), ("", None))
        # A column that is only worked out, such as Hours, gives way.
        is_free = taken is None or (isinstance(taken, Field) and taken.expression)
        if not isinstance(table, Table) or not table_name or not is_free:
            raise domain.error(
                f"name it {role}:table.something, with a name that no column has", written.name
            )
        try:
            # In both places it parses only if it closes no bracket that it did not open.
            for test in (f"({sql}\n)", f"CASE WHEN {sql}\nTHEN 1 END"):
                self.reader.rows(f"SELECT 1 FROM {quoted(table.name)} WHERE {test}", (), 0)
            sample = self.reader.rows(f"SELECT ({sql}\n) FROM {quoted(table.name)}", (), 1)
        except UsageError as error:
            raise domain.error(str(error), written.name, "sql") from error
        table.fields = [column for column in table.fields if column is not taken]
        if role == "where":
            self.schema.filters.append(Field(table, name, CellType.NUMBER, Kind.FLAG, expression=sql))
        else:
            types = (
                (CellType.TEXT, Kind.TEXT)
                if sample and isinstance(sample[0][0], str)
                else (CellType.NUMBER, Kind.NUMBER)
            )
            table.fields.append(Field(table, name, *types, header_words(name, "en"), expression=sql))
        self._index_names()
        return f"{table.name}.{name}"
