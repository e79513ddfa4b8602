"""Drafting, checking and training domain files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import tomlkit

from quoth.errors import SourceError, UsageError
from quoth.tables.answer import Answerer
from quoth.tables.domain.drafting import draft
from quoth.tables.domain.file import Domain, Example
from quoth.tables.domain.mining import Labelled, mine, not_minimal, with_threshold
from quoth.tables.engines.alignment import AlignmentEngine
from quoth.tables.engines.edit_distance import entailment_score
from quoth.tables.engines.relations import is_slot
from quoth.tables.tag.lexicon import lexicon
from quoth.tables.tag.words import Phrase

MIN_EXAMPLES_TO_FIT = 3
"""With fewer, a relation keeps its threshold."""
_PREAMBLE = """\
# How questions map onto the tables. Edit it, run `quoth domain check` on it, and `quoth add` it.
# ask: relations hold the words that ask for a table or column; given: relations hold its verbs.

# These patterns take the place of the derived ones. Without this line they are added to them.
"""


def draft_text(answerer: Answerer, languages: Sequence[str]) -> str:
    """A domain file that says just what Quoth derived."""
    relations: dict[str, dict[str, Any]] = {}
    for language in languages:
        for relation in draft(answerer.schema, lexicon(language)):
            if relation.patterns:
                relations.setdefault(relation.name, {})[language] = _listed(relation.patterns)
    schema = answerer.schema
    content = {
        "replace": True,
        "labels": {table.name: table.label.name for table in schema.tables if table.label},
        "joins": {link.child.path: link.parent.path for link in schema.links},
        "relations": relations,
    }
    return _PREAMBLE + tomlkit.dumps(content)


def redundancies(domain: Domain) -> Iterator[SourceError]:
    """The patterns that are not minimal."""
    for relation in domain.relations:
        for language, patterns in relation.patterns.items():
            for longer, shorter in not_minimal(patterns):
                cause = f"{' '.join(longer)!r} is not minimal: it entails {' '.join(shorter)!r}"
                yield domain.error(cause, relation.name, language)


def trained_text(answerer: Answerer, domain: Domain, examples: Sequence[Example]) -> str:
    """The domain file, comments and all, with mined patterns, fitted thresholds and the examples."""
    subjects = answerer.binding.subjects()
    for name in sorted({name for example in examples for name in example.relations}):
        role, _, subject = name.partition(":")
        if role != "op" and (subject not in subjects or role not in ("ask", "given", "where")):
            raise UsageError(
                f"The questions name {name!r}, which is no relation here; `quoth domain draft` lists them."
            )
    document = tomlkit.parse(domain.text)
    sections = document.setdefault("relations", tomlkit.table(is_super_table=True))
    counts = Counter(example.language for example in examples)
    for language, count in counts.items():
        own = [example for example in examples if example.language == language]
        for name, settings in _fitted(answerer, own, language, fit_thresholds=count == max(counts.values())):
            sections.setdefault(name, tomlkit.table()).update(settings)
    if answerer.binding.engine == "default":
        document.pop("examples", None)
        document["examples"] = [
            {"text": example.text, "language": example.language, "relations": sorted(example.relations)}
            | ({"original": example.original} if example.original else {})
            for example in dict.fromkeys([*domain.examples, *examples])
        ]
    return tomlkit.dumps(document)


def _fitted(
    answerer: Answerer, examples: Sequence[Example], language: str, *, fit_thresholds: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    tagger = answerer.tagger(language)
    questions: list[Labelled] = []
    leftovers: list[Labelled] = []
    for example in examples:
        words = tagger.words(example.text)
        tagged = tagger.tag(words, date.today())
        questions.append((tuple(tagged.masked), example.relations))
        # Only words that nothing explains yet become patterns, and only of relations that were missed.
        unknown = tuple(words[position].text for position in tagged.unexplained)
        leftovers.append((unknown, example.relations - set(tagged.relations) - set(tagged.given)))
    mined = {relation.name: relation.patterns for relation in mine(leftovers)}
    aligner = AlignmentEngine([], tagger.lexicon)
    score = aligner.score if answerer.binding.engine == "default" else entailment_score
    written = {relation.name: relation.patterns.get(language, ()) for relation, _ in answerer.binding.written}
    for relation in answerer.relations(language):
        settings: dict[str, Any] = {}
        if new := tuple(words for words in mined.get(relation.name, ()) if not all(map(is_slot, words))):
            is_replacing = any(replaces for _, replaces in answerer.binding.written)
            kept = relation.patterns if is_replacing else written.get(relation.name, ())
            settings[language] = _listed(dict.fromkeys((*kept, *new)))
        count = sum(relation.name in example.relations for example in examples)
        if fit_thresholds and count >= MIN_EXAMPLES_TO_FIT and relation.name.startswith(("ask:", "where:")):
            widened = replace(relation, patterns=(*relation.patterns, *new))
            if threshold := with_threshold(widened, questions, score).threshold:
                settings["threshold"] = round(threshold, 3)
        if settings:
            yield relation.name, settings


def _listed(patterns: Iterable[Phrase]) -> list[str]:
    return [" ".join(words) for words in patterns]
