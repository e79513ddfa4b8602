"""Taking fillers and false starts out of English, so that it reads as captions do.

When in doubt a repetition stays: "very very", "zero zero one" and "the tail of the tail of" are meant.
"""

import re
from collections.abc import Sequence

from quoth.language.common_words import COMMON_WORDS
from quoth.types.transcript import Word

_FILLER = re.compile(r"[Uu](?:h+m*|m+)|[Ee]rm?|[Hh]m+")
_OPENING = """i you we he she it they this that there these those what how why where when which who if so but
    because now let here like"""
_OPENERS = frozenset(_OPENING.split())
"""A phrase that begins with one of these, and is then begun again, was a false start."""
_FUNCTION_WORDS = COMMON_WORDS["en"] - {"s", "t"} | _OPENERS
_SAID_TWICE = frozenset({"had", "that", "is", "do", "no", "not", "her", "so"})
"""Good English doubles these, as in "what it is is"."""
_MAX_PHRASE_WORDS = 5
_STOPS = ".?!"


def tidied(words: Sequence[Word], language: str) -> list[Word]:
    """The words that a captioner would keep. Those of other languages all stay: "um" is German."""
    if language != "en":
        return list(words)
    kept = list(words)
    for count_at in (_filler, _false_start):
        at = 0
        while at < len(kept):
            if count := count_at(kept, at):
                _drop(kept, at, count)
                at = max(at - _MAX_PHRASE_WORDS, 0)  # What is left may repeat what came before.
            else:
                at += 1
    return kept


def _filler(words: Sequence[Word], at: int) -> int:
    is_unit = at > 0 and words[at].text.startswith("um") and words[at - 1].text[-1].isdigit()
    return int(bool(_FILLER.fullmatch(words[at].text.rstrip(f",{_STOPS}"))) and not is_unit)


def _false_start(words: Sequence[Word], at: int) -> int:
    """How many words are given up here, to be said again. A mark between two sayings shows intent."""
    texts = [word.text for word in words[at : at + 2 * _MAX_PHRASE_WORDS + 2]]
    plain = [text.lower().rstrip(f",;:{_STOPS}") for text in texts]
    if plain[1:] and _is_fragment(words[at], plain[1]):
        return 1
    for length in range(1, min(_MAX_PHRASE_WORDS, len(texts) // 2) + 1):
        if plain[length - 1] != texts[length - 1].lower():
            break
        if _can_be_given_up(texts[:length]):
            if plain[:length] == plain[length : 2 * length]:
                return length
            again, following = plain[length + 1 : 2 * length + 1], plain[2 * length + 1 : 2 * length + 2]
            if again == plain[:length] and following and _is_fragment(words[at + length], following[0]):
                return length + 1
    return 0


def _can_be_given_up(phrase: Sequence[str]) -> bool:
    if any(text.isupper() and text != "I" for text in phrase):  # As in "A A transpose" or "IT it".
        return False
    stems = [text.lower().partition("'")[0] for text in phrase]
    if len(phrase) == 1 and phrase[0].lower() in _SAID_TWICE:
        return False
    return stems[0] in _OPENERS or _FUNCTION_WORDS.issuperset(stems)


def _is_fragment(word: Word, following: str) -> bool:
    """Such as "th" before "the". A single letter may well be a variable."""
    text = word.text.lower().removesuffix("-")
    is_cut_short = 1 < len(text) < len(following) and following.startswith(text) and text.isalpha()
    return is_cut_short and (word.text.endswith("-") or (word.is_doubtful and text not in _FUNCTION_WORDS))


def _drop(words: list[Word], at: int, count: int) -> None:
    """Their neighbours take over the capital that opened a sentence, and the mark that ended one."""
    first, last = words[at].text, words[at + count - 1].text
    del words[at : at + count]
    opened = words[at - 1].text[-1] in _STOPS if at else first[0].isupper()
    if opened and at < len(words) and (text := words[at].text).islower():
        words[at] = words[at]._replace(text=text[0].upper() + text[1:])
    elif at and not opened and last[-1] in _STOPS:
        words[at - 1] = words[at - 1]._replace(text=words[at - 1].text.rstrip(",") + last[-1])
