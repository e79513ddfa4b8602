"""The names of the months in English, German, Spanish and Italian."""

from quoth.language.folding import unaccented

MONTHS = {
    "en": "january february march april may june july august september october november december",
    "de": "januar februar marz april mai juni juli august september oktober november dezember",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
}
MIN_ABBREVIATION_LETTERS = 3
_NUMBERS = {
    name[:end]: number
    for names in MONTHS.values()
    for number, name in enumerate(names.split(), 1)
    for end in range(MIN_ABBREVIATION_LETTERS, len(name) + 1)
} | {"janner": 1, "mrz": 3, "maerz": 3, "setiembre": 9}


def month_number(name: str) -> int | None:
    """From 1, for a month's name or its first letters in any of the languages."""
    return _NUMBERS.get(unaccented(name.lower()))
