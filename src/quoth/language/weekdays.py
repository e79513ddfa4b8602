"""The names of the days of the week in English, German, Spanish and Italian."""

from quoth.language.folding import unaccented

WEEKDAYS = {
    "es": "lunes martes miercoles jueves viernes sabado domingo",
    "it": "lunedi martedi mercoledi giovedi venerdi sabato domenica",
    "de": "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "en": "monday tuesday wednesday thursday friday saturday sunday",
}
_NUMBERS = {
    name[:end]: number
    for language, names in WEEKDAYS.items()
    for number, name in enumerate(names.split())
    for end in (3, len(name), *{"en": (2,), "de": (2,)}.get(language, ()))
} | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3, "sonnabend": 5}
_INITIALS = {"m": 0, "t": 1, "w": 2, "r": 3, "f": 4}


def weekday_number(name: str, *, initials: bool = False) -> int | None:
    """From 0 for Monday, for a day's name or its usual abbreviation.

    With `initials`, also for the single letters of American timetables, where R is Thursday.
    """
    word = unaccented(name.lower()).rstrip(".")
    return _NUMBERS.get(word, _INITIALS.get(word) if initials else None)
