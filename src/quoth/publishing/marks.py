"""Telling a list of people with their marks, in the words of a file of any format.

It is a run of records, each a name, student number or address and then a mark. A syllabus's weights and a
table of contents have that shape too, so the words and the numbers must be unlike theirs.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from quoth.language.common_words import COMMON_WORDS
from quoth.language.folding import folded

MAX_COMMENT_WORDS = 60
"""Between two records, where a marker's comments stand."""
MAX_CELL_WORDS = 6
"""Between two records of a plain list."""
MIN_FIRST_MARK = 20
"""Numbers that only rise, from below this, are pages or count something."""
HEADER_WORDS = 25
"""How far before a list its title and headers are looked for."""

_MARKS = """mark marks grade grades gradebook score scores result results points feedback noten note punkte
    ergebnis ergebnisse bewertung voto voti punteggio esiti esito risultati nota notas calificación
    calificaciones puntuación resultados résultats cijfer cijfers"""
_PEOPLE = """student students name names surname candidate candidates pupil learner id matrikelnummer
    nachname vorname studierende studente studenti nome cognome matricola alumno alumnos estudiante nombre
    apellido apellidos étudiant nom prénom"""
_LINKS = "got gets has scored scores received earned achieved with is was total final overall - – — ="
_THINGS = """activity activities appendix article assessment assessments assignment assignments attendance
    average below bonus chapter chapters ch class course coursework credit credits discussion discussions due
    essay essays exam exams examination exercise exercises fig figure grading group homework homeworks hours
    hw lab labs lecture lesson level maximum mean median midterm midterms minimum module number pages paper
    papers part participation percent portfolio pp presentation presentations problem problems project
    projects question questions quiz quizzes reading readings report reports room section semester session
    set sets slide step table task term test tests topic tutorial unit version vol volume week weight year
    woche kapitel aufgabe klausur raum seite settimana capitolo esame aula semana capítulo examen tema"""
"""A phrase with one of these is a thing's name, and no person's."""
_EVERYDAY = """case day example excellent fair fall good page poor satisfactory spring summer winter january
    february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur
    thurs fri sat sun am pm"""
"""These may be part of a person's name, but not all of it."""
_MARK_WORDS, _PEOPLE_WORDS, _LINK_WORDS, _THING_WORDS = (
    frozenset(each.split()) for each in (_MARKS, _PEOPLE, _LINKS, _THINGS)
)
_TITLE_WORDS = _MARK_WORDS - {"mark", "note", "nota", "points"}
"""In a file's name, those few mostly mean something else."""
_EVERYDAY_WORDS = COMMON_WORDS["en"].union(_EVERYDAY.split())

_TOKEN = re.compile(r"(?:[^\s|,;:()\[\]\"]|(?<=\d):(?=\d))+")
_MARK = re.compile(
    r"(?:100|\d\d?)(?:\.\d\d?)?(?:%|/\d{1,3}|L)?|[A-F][-+−*]?|(?i:pass|fail|merit|distinction)"
)
_PERSON = re.compile(r"[A-Za-z]{0,3}\d{5,10}[A-Za-z]?|[\w.+-]+@[\w.-]+")
_NAME = re.compile(r"[^\W\d_](?:['’-]?[^\W\d_])+")
_RECORD = re.compile(r"([NE]{0,4}P[NEP]{0,5}|E?N[NE]{0,4})(?:(?<=P)[wT]{0,3})?L{0,3}M")
_WIDE_RECORD = re.compile(r"([NEP]{0,4}[NP][NEP]{0,4}?)[wTLE]{0,4}M")
"""With other cells before the mark. It counts only under a header that names both people and marks."""


class _Record(NamedTuple):
    start: int
    end: int
    who: tuple[str, ...]
    mark: str
    is_full: bool
    """A number, an address or a name of two words, which is less likely to be a thing's."""


def lists_marks(text: str, file_name: str = "") -> bool:
    """Whether these words hold a list of people with their marks."""
    words = [word.rstrip(".") for word in _TOKEN.findall(text)]
    is_titled = not _TITLE_WORDS.isdisjoint(re.findall(r"[^\W\d_]+", folded(file_name)))
    roles = _roles(words, is_titled)
    return any(_is_marks(run, words, is_titled) for run in _runs(words, _RECORD.finditer(roles))) or any(
        len(run) > 2 and all(_header(run, words)) and _is_marks(run, words, is_titled)
        for run in _runs(words, _WIDE_RECORD.finditer(roles))
    )


def _roles(words: Sequence[str], is_titled: bool) -> str:
    """A letter for each word."""
    distinct = set(words)
    # A word that the text also has in lower case is no name, unless nothing in it has a capital.
    any_case = is_titled and not any(word[:1].isupper() for word in words[HEADER_WORDS // 5 :])
    roles = {word: _role(word, not any_case and word.lower() in distinct) for word in distinct}
    return "".join(map(roles.__getitem__, words))


def _runs(words: Sequence[str], matches: Iterable[re.Match[str]]) -> Iterator[list[_Record]]:
    run: list[_Record] = []
    for match in matches:
        if run and match.start() - run[-1].end > MAX_COMMENT_WORDS:
            yield run
            run = []
        who, mark = tuple(words[slice(*match.span(1))]), words[match.end() - 1]
        run.append(_Record(*match.span(), who, mark, len(who) > 1 or "P" in match[1]))
    yield run


def _role(word: str, is_in_lower_case: bool) -> str:
    """Mark, Person's number or address, Link between the two, Thing, Name, Everyday word, or another word."""
    if _MARK.fullmatch(word):
        return "M"
    if _PERSON.fullmatch(word):
        return "P"
    if (plain := folded(word)) in _LINK_WORDS or plain in _MARK_WORDS:
        return "L"
    if plain in _THING_WORDS or plain in _PEOPLE_WORDS:
        return "T"
    if not _NAME.fullmatch(word) or (is_in_lower_case and word.islower()):
        return "w"
    return "E" if plain in _EVERYDAY_WORDS or (is_in_lower_case and word != word.lower()) else "N"


def _header(run: Sequence[_Record], words: Sequence[str]) -> tuple[bool, bool]:
    """Whether the words before a run speak of marks, and of people."""
    reach = HEADER_WORDS if len(run) > 2 else MAX_CELL_WORDS  # Two records may well be chance.
    header = {folded(word) for word in words[max(run[0].start - reach, 0) : run[0].start]}
    return bool(header & _MARK_WORDS), bool(header & _PEOPLE_WORDS)


def _is_marks(run: Sequence[_Record], words: Sequence[str], is_titled: bool) -> bool:
    people = len({record.who for record in run})
    if people < 2:
        return False
    has_marks, of_people = _header(run, words)
    of_marks = has_marks or is_titled
    close = sum(later.start - earlier.end <= MAX_CELL_WORDS for earlier, later in pairwise(run))
    is_list, is_most = 2 * close >= len(run), 2 * (run[-1].end - run[0].start) >= len(words)
    are_full = 3 * sum(record.is_full for record in run) >= 2 * len(run)
    numbers = [float(found[0]) for record in run if (found := re.match(r"[\d.]+", record.mark))]
    around = words[max(run[0].start - MAX_CELL_WORDS * 2, 0) : run[-1].end + MAX_CELL_WORDS * 2]
    shares = [float(word[:-1]) for word in around if re.fullmatch(r"\d+(?:\.\d+)?%", word)]
    are_weights = 100 in (sum(numbers), sum(shares))
    are_pages = len(numbers) > 3 and all(a <= b for a, b in pairwise(numbers)) and numbers[0] < MIN_FIRST_MARK
    if are_pages and not is_most:
        return False
    if is_titled or (of_marks and of_people and is_list):
        return is_list or are_full
    if are_weights or are_pages:
        return False
    if of_marks:
        return is_list and (is_most or (are_full and people > 2))
    return is_list and is_most and people > 2
