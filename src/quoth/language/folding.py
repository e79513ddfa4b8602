"""Taking out of text the differences that do not matter when it is compared."""

import re
from unicodedata import normalize

_ACCENTS = re.compile("[\u0300-\u036f]")
# Case-blind patterns take Turkish's two other i's for i, so folding must too.
_VARIANTS = str.maketrans("’İı", "'ii")


def folded(text: str) -> str:
    """Without case, and the same however its accents and apostrophes were typed."""
    return text.lower() if text.isascii() else normalize("NFC", text).translate(_VARIANTS).casefold()


def unaccented(token: str) -> str:
    """A lower-case token without its accents."""
    return token if token.isascii() else _ACCENTS.sub("", normalize("NFD", token.casefold()))
