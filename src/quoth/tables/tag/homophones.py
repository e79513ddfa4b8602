"""Words that sound the same as those meant, so that no recogniser could have told them apart."""

from collections.abc import Container, Iterator
from dataclasses import replace

from quoth.tables.tag.lexicon import Lexicon
from quoth.tables.tag.words import Word


def as_meant(words: list[Word], lexicon: Lexicon, numbered: Container[str]) -> Iterator[Word]:
    """As in "what's do for quiz to?" `numbered` are the words that numbers follow in the tables' values."""
    texts, at = [word.text for word in words], 0
    while at < len(words):
        word = words[at]
        stop, [meant, *_] = next(lexicon.misheard.starting_at(texts, at), (at + 1, [(word.text,)]))
        if at and texts[at - 1] in numbered and word.text in lexicon.misheard_numbers:
            ends = (
                stop == len(words)
                or words[stop].after_pause
                or any(lexicon.corrections.starting_at(texts, stop))
            )
            # "What is the quiz for?" ends so too.
            if (
                ends
                and texts[max(at - 2, 0)] not in lexicon.groups["determiners"] | lexicon.groups["definite"]
            ):
                meant = (lexicon.misheard_numbers[word.text],)
        yield word if meant[0] == word.text else replace(word, text=meant[0], written=meant[0])
        yield from (Word(text, text) for text in meant[1:])
        at = stop
