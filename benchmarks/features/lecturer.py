"""Invented lectures, whose vocabulary grows as real ones' does, with things planted in them to be found."""

from functools import cache
from random import Random
from typing import NamedTuple

WORDS_A_MINUTE = 150
TERM, MISHEARD = "Brandolini", "Brandoleeni"
"""A name that the lecturer often says, and what a recogniser sometimes makes of it."""
TERM_EVERY, MISHEARD_EVERY, FACT_EVERY = 500, 2000, 300
"""In words."""
HEAD_RANKS, TAIL_EXPONENT = 60, 0.8
"""Of the Zipf-Mandelbrot law of nouns. Their number then grows as the text's length to the power of 0.55."""

_NOUNS = """river water stone valley mountain forest island ocean current channel bridge engine wheel pressure
signal pattern surface layer sample measure model answer problem picture number reason method machine station
harbour village market farmer sailor traveller letter record season winter summer morning storm cloud shadow
garden kitchen window ladder basket bottle candle mirror hammer needle ribbon blanket carpet pocket button
copper silver timber leather cotton paper sugar pepper butter honey apple orange lemon potato carrot onion
rabbit spider turtle eagle salmon camel donkey monkey tiger whale planet comet desert glacier volcano meadow
castle temple prison theatre factory library hospital office tunnel canal railway anchor compass engineer
doctor teacher student soldier painter baker hunter captain merchant neighbour stranger journey battle treaty
harvest famine festival contract budget profit salary fraction circle triangle angle volume weight distance
balance motion friction circuit magnet battery crystal mixture vapour tissue muscle vessel fever"""
_VERBS = """follows carries changes covers reaches crosses supports replaces controls protects divides joins
raises lowers explains shapes feeds limits pushes holds hides warms cools fills surrounds needs finds"""
_ADJECTIVES = """small large early late heavy light narrow wide simple strange common rare northern southern
older newer second final quiet sudden gentle hollow solid frozen hidden broken careful useful ordinary"""
_SHAPES = (
    "The {a} {n} {v} the {n}, and that is why we look at the {n} first.",
    "So what happens when a {n} {v} the {a} {n}?",
    "If you think about it, every {n} {v} some {n} of the {a} {n}.",
    "Now, this {n} is not the same as the {n} that we saw last week.",
    "We call it a {a} {n} because it {v} the {n}.",
    "Remember that the {n} {v} the {n} only while the {n} is {a}.",
    "Here you can see how one {n} {v} another.",
    "That is a {a} {n}.",
    "People used to believe that the {n} was {a}, but in fact it {v} the {n} and the {n} as well.",
    "Let me draw the {n} next to the {a} {n}, so that you can compare them.",
    "In most cases a {a} {n} {v} more than one {n}.",
    "There is also a {n} between the {n} and the {n}, which we will come back to.",
)
_FACTS = (
    ("{name} discovered the {noun} in {year}.", "When did {name} discover the {noun}?"),
    ("The {noun} of {name} weighs {year} tonnes.", "How much does the {noun} of {name} weigh?"),
    ("{name} sold the {noun} because it was too loud.", "Why did {name} sell the {noun}?"),
)
_ONSETS = "b br c ch d f g gr h k l m n p pl r s st t tr v"
_RIMES = "a an ar e el en er i il in o ol on or u um us"


class Fact(NamedTuple):
    question: str
    name: str
    """In the right answer, and in no other place."""


def coined(chance, syllables):
    return "".join(chance.choice(_ONSETS.split()) + chance.choice(_RIMES.split()) for _ in range(syllables))


@cache
def _noun(rank):
    usual = _NOUNS.split()
    return usual[rank] if rank < len(usual) else coined(chance := Random(rank), chance.choice((2, 2, 3)))


class Lecturer:
    """Counts what it has planted, over all that it says."""

    def __init__(self, chance, *, plain=False):
        """A `plain` lecturer uses only English words and plants nothing, so a recogniser can follow."""
        self.chance, self._plain = chance, plain
        self.facts, self.terms, self.mishearings = [], 0, 0
        self._said = 0

    def noun(self):
        rank = int(HEAD_RANKS * (self.chance.paretovariate(TAIL_EXPONENT) - 1))
        return _noun(rank % len(_NOUNS.split()) if self._plain else rank)

    def sentence(self):
        sentence = self._planted() or self._filled(self.chance.choice(_SHAPES))
        self._said += len(sentence.split())
        return sentence

    def sentences(self, words):
        end = self._said + words
        while self._said < end:
            yield self.sentence()

    def talk(self, minutes):
        return list(self.sentences(minutes * WORDS_A_MINUTE))

    def title(self):
        return self._filled("The {a} {n} and its {n}")

    def _planted(self):
        if self._plain:
            return None
        if self._said >= TERM_EVERY * self.terms:
            self.terms += 1
            return self._filled(f"As we know from {TERM}, the {{n}} {{v}} the {{n}}.")
        if self._said >= FACT_EVERY * len(self.facts):
            name = coined(self.chance, 4).title()
            parts = {
                "name": name,
                "noun": self.chance.choice(_NOUNS.split()),
                "year": 1500 + self._said % 400,
            }
            statement, question = (text.format(**parts) for text in self.chance.choice(_FACTS))
            self.facts.append(Fact(question, name))
            return statement
        if self._said >= MISHEARD_EVERY * self.mishearings:
            self.mishearings += 1
            return self._filled(f"As we know from {MISHEARD}, a {{n}} is {{a}}.")
        return None

    def _filled(self, shape):
        first, *rest = shape.split("{")
        return first + "".join(self._word(part[0]) + part[2:] for part in rest)

    def _word(self, kind):
        return (
            self.noun()
            if kind == "n"
            else self.chance.choice((_VERBS if kind == "v" else _ADJECTIVES).split())
        )
