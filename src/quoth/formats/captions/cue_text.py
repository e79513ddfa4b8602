"""A cue's text without its markup and sound tags."""

import html
import re
from html.entities import html5

from quoth.formats.captions.cues import CLOCK, seconds_of

# What tags said is carried on in the text by control characters, which `printable` keeps out of the input.
TIME = "\x01"
"""Stands on both sides of the seconds at which the next word starts."""
TURN = "\x02"
"""Opens a token that marks a change of speaker; the rest of it is the name, if there is one."""
_NAME_SPACE = "\x03"
JOINER = "\u2060"
"""Invisible. Exports put it inside whatever would otherwise be read as markup."""

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_COLOUR = re.compile(r"(?:\x1b\[|\x9b)[\d;]{0,20}m")
_TIME_TAG = re.compile(rf"<({CLOCK})>")
# Only the tags that caption formats define: `vector<int>` and `a < b and c > d` are speech.
_TAG = re.compile(
    r"</(?:[bcisuv]|lang|ruby|rt|font|span|em|strong)(?:\.[\w.-]*)?>"
    r"|<(?P<name>[bcisuv]|lang|ruby|rt|font|span|em|strong|br)(?P<classes>\.[\w.-]*)?"
    r"(?:\s(?P<note>[^<>]{0,200}))?/?>",
    re.IGNORECASE,
)
_UNSAID = re.compile(r"<(s|del|strike|rt|rp)>(?! ).{1,500}?</\1>", re.IGNORECASE | re.DOTALL)
"""Struck text, and the reading aids that stand above Japanese words. `<s> and </s>` is speech."""
_ANNOTATED_TAGS = {"v", "lang", "font", "span", "br"}
_SUBSTATION_TAG = re.compile(r"\{\\(?:an?\d|[biu][01]|pos\(|fad\(|1?c&|f[sn])[^{}]{0,80}\}")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,32};)")

_NEVER_SPEECH = (
    "applause|laugh(?:s|ter|ing)|chuckl(?:es|ing)|cough(?:s|ing)|sighs|inaudible|unintelligible|indistinct"
    "|crosstalk|interposing|blank_audio|clears throat|music playing|applaus[oi]?|aplausos|applaudissements"
    "|risas|risate|rires|gelächter|lachen|unverständlich|incomprensibile"
)
_SOUNDS = (
    f"{_NEVER_SPEECH}|musi[ck]|m[uú]sica|musique|silence|noises?|sounds?|pause|no audio|static|beep(?:s|ing)?"
    "|ring(?:s|ing)|cheer(?:s|ing)|clapping|typing|drinking|chatter|conversations?|foreign|speaking"
)
_SOUND = re.compile(rf"\b(?:{_SOUNDS})\b|^[\s_*]*_[\s_]*$", re.IGNORECASE)
_SURE_SOUND = re.compile(rf"\b(?:{_NEVER_SPEECH})\b", re.IGNORECASE)
# A bracket that follows a name without a space is an index or a call.
_ASIDE = re.compile(r"(?<![\w\])])(?:\[([^\[\]]{1,120})\]|\(([^()]{1,40})\))")
_SHOUTED = re.compile(r"[A-Z]{4}[A-Z\s.,'-]*")
_DOUBT = re.compile(r"\[\?\s|\s\?\]")
_NOTES = re.compile("[♪♫]")

_CAPTIONING = r"(?:tran?s[ck]ri[pbz]|caption|subt[ií]t|untertitel|sottotitol|sous-titr)\w*"
_MAKER = r"(?:auto\w*|machine|ai|gener\w+|edit\w*|errors?|provided|created|by|von|durch|por|da|par)"
_NOTICE = re.compile(
    rf"(?:^[ -]*\(|(?<!\S)\[)(?=[^\[\]()]{{0,200}}\b{_CAPTIONING})(?=[^\[\]()]{{0,200}}\b{_MAKER}\b)"
    rf"[^\[\]()]{{1,250}}[\])]"
    # A credit is a line of its own that ends in a name or an address.
    rf"|^(?:closed |english )?{_CAPTIONING}(?: (?:provided|created|made|erstellt|realizados|creati))?"
    r" (?:by|von|der|por|da|dalla|par):? (?:(?:the|la|comunit\w+|comunidad|de) )*"
    r"(?:\S+\.(?:org|com|ai)\b.{0,30}|(?-i:[A-Z\d][\w.&-]* ?){1,4})$",
    re.IGNORECASE | re.MULTILINE,
)


def printable(text: str) -> str:
    """Without invisible characters, or the colours of a terminal's output."""
    return _UNPRINTABLE.sub("", _COLOUR.sub("", text).replace("\x85", "\n")).replace("\xa0", " ")


def turn(speaker: str = "") -> str:
    return f" {TURN}{_NAME_SPACE.join(speaker.split())} "


def speaker_of(token: str) -> str | None:
    return token[1:].replace(_NAME_SPACE, " ") or None


def strip_markup(text: str) -> str:
    """Tags go, but for times and voices, which become marks; entities become characters."""
    text = printable(text)
    if "<" in text:
        text = _UNSAID.sub("", text)
        closed = set(re.findall(r"</(\w+)", text.lower()))
        text = _TAG.sub(lambda tag: _replace_tag(tag, closed), text)
        text = _TIME_TAG.sub(lambda tag: f"{TIME}{seconds_of(tag[1])}{TIME}", text)
    if "{\\" in text:
        text = _SUBSTATION_TAG.sub("", text)
    return _ENTITY.sub(_character, text) if "&" in text else text


def _replace_tag(tag: re.Match[str], closed: set[str]) -> str:
    name = (tag["name"] or "").lower()
    if name == "br":
        return "\n"
    follows_word = tag.string[tag.start() - 1 : tag.start()].isalnum()
    oddly_annotated = tag["note"] and name not in _ANNOTATED_TAGS
    if name and name not in closed and not tag["classes"] and (follows_word or oddly_annotated):
        return tag[0]  # `List<U>`, or `a<b and c>d`
    return turn(tag["note"]) if name == "v" and tag["note"] else ""


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would read the C expression `&notes;` as `¬es;`.
    known = entity[1].startswith("#") or entity[1] in html5
    return printable(html.unescape(entity[0])) if known else entity[0]


def without_notices(text: str) -> str:
    """Without what a captioning service says of itself, as Panopto does in `[Auto-generated transcript…]`."""
    return _NOTICE.sub("", text)


def without_sounds(texts: list[str]) -> list[str]:
    """The cues' texts without sound tags. A long one, such as a music credit, runs into the next cue."""
    texts = [strip_sounds(text).strip() for text in texts]
    for at in range(len(texts) - 1):
        before, bracket, head = texts[at].rpartition("[")
        if bracket and "]" not in head and _SOUND.match(head):
            tail, bracket, after = texts[at + 1].partition("]")
            if bracket and "[" not in tail:
                texts[at : at + 2] = before, after.strip()
    return texts


def strip_sounds(text: str) -> str:
    """`[MUSIC]` and `(laughter)` go; `argv[0]` stays, and so does a captioner's `[? guess ?]`."""
    if "[" in text or "(" in text:
        whole = text.strip()
        text = _ASIDE.sub(lambda aside: " " if _is_sound(aside, whole) else aside[0], _DOUBT.sub(" ", text))
    return text if text.isascii() else _NOTES.sub(" ", text)


def _is_sound(aside: re.Match[str], whole: str) -> bool:
    square, rounded = aside.groups()
    if square:
        is_formula = not square.isupper() and re.search("[,+=]", square)
        return bool((_SURE_SOUND if is_formula else _SOUND).search(square) or _SHOUTED.fullmatch(square))
    # People put `(noise)` in their own sentences too.
    stands_out = rounded.isupper() or aside[0] == whole
    return bool((_SOUND if stands_out else _SURE_SOUND).search(rounded))
