"""Speakers' labels in captions, told apart from words that happen to stand before a colon.

Taking a word for a label loses it, so the whole file is weighed before any label is believed.
"""

import re
from collections import Counter

from quoth.formats.captions.cue_text import turn

# Zoom names the speaker in nearly every cue; no lecturer starts this share of cues with a colon.
ZOOM_SHARE = 0.5
# Times that a full name must open a cue to count as a speaker in a file that is not Zoom's.
NAME_REPEATS = 3

_ROLE = (
    r"(?:professor(?:e|essa|in)?|profesora?|audience(?: member)?|student(?:e|essa|in)?|estudiante|instructor"
    r"|lecturer|teacher|narrator|moderator|presenter|interviewer|(?:guest )?speaker|docente|dozent(?:in)?)"
    r"(?:[ _]#?[0-9]{1,2})?"
)
_IS_ROLE = re.compile(_ROLE, re.IGNORECASE)
_NOT_A_NAME = re.compile(
    r"(?:theorem|lemma|proof|corollary|definition|example|exercise|problem|solution|question|answer|note"
    r"|remark|claim|fact|hint|step|rule|case|warning|error|important|remember|recall|summary|input|output"
    r"|todo|chapter|section|part|lecture|week|slide|first|second|third|finally|teorema|definizione|esempio"
    r"|definición|ejemplo|satz|beweis|beispiel|so|okay|ok|now|and|but|the)\b",
    re.IGNORECASE,
)
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ'’-]{1,20}"
UPPER_CASE_NAME = (
    rf"(?:(?:[A-Z]|DR|PROF|MRS?|MS)\. )?{_CAPITALS}(?: (?:[A-Z]\. )?{_CAPITALS}){{0,3}}(?:[ _]\d\d?)?"
)
_OPENING = r"(?:^|(?<=[.?!\]] )|(?<=-- )|(?<=^- ))"
_LABEL = re.compile(
    rf"(?P<arrows>>> ?)?(?:(?:{_OPENING}|(?<=>>)|(?<=>> ))(?P<name>{UPPER_CASE_NAME}|(?=[A-Z])(?i:{_ROLE})"
    r"|(?<=>> )[A-ZÀ-Þ][\w.'’-]{1,20}(?: [A-ZÀ-Þ][\w.'’-]{1,20}){1,2})"
    rf"|\b(?P<role>{_ROLE.upper()})):(?!\S)",
    re.MULTILINE,
)
_LEADING_LABEL = re.compile(r"\A\s{0,9}([^\W\d_][^:\n\x01\x02\u2060]{0,59}):(?!\S)")
_BRACKETED_NAME = re.compile(r"^(?:- ?)?\[([A-ZÀ-Þ][\w.'’ -]{1,30})\]:?", re.MULTILINE)
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "di", "da", "del", "la", "bin", "al"})
# In mid-sentence `>>` is an operator, and a dash is a minus.
_UNNAMED_TURN = re.compile(r"(?:^ ?|(?<=[.?!] ))>>+|^- ?(?=[A-ZÀ-Þ¿¡][^\W\d]|I\b)", re.MULTILINE)


def mark_speakers(texts: list[str]) -> list[str]:
    """The cues' texts, with a turn mark in place of each label."""
    leading = _leading_names(texts)
    upper_case = _upper_case_names(texts)
    bracketed = Counter(name for text in texts if "[" in text for name in _BRACKETED_NAME.findall(text))

    def replace_label(label: re.Match[str]) -> str:
        name = label["name"] or label["role"]
        return turn(name) if name in upper_case else label[0]

    def replace_bracketed(label: re.Match[str]) -> str:
        name = label[1]
        is_speaker = _IS_ROLE.fullmatch(name) or (bracketed[name] > 1 and can_be_name(name))
        return turn(name) if is_speaker else label[0]

    marked = []
    for text in texts:
        if ":" in text:
            if (label := _LEADING_LABEL.match(text)) and label[1] in leading:
                text = turn(label[1]) + text[label.end() :]
            text = _LABEL.sub(replace_label, text)
        if "[" in text:
            text = _BRACKETED_NAME.sub(replace_bracketed, text)
        marked.append(_UNNAMED_TURN.sub(turn(), text) if ">>" in text or "-" in text else text)
    return marked


def can_be_name(label: str) -> bool:
    return not _NOT_A_NAME.match(label)


def _leading_names(texts: list[str]) -> set[str]:
    """The speakers of `Name: text`."""
    labels = (_LEADING_LABEL.match(text) for text in texts if ":" in text)
    counts = Counter(label[1] for label in labels if label and can_be_name(label[1]))
    full_names = {name for name in counts if _is_full_name(name)}
    repeated = {name for name, count in counts.items() if count > 1}
    names = full_names | repeated | {name for name in counts if " " not in name}
    is_zoom = sum(counts[name] for name in names) >= ZOOM_SHARE * sum(bool(text.strip()) for text in texts)
    if is_zoom and (full_names or repeated or len(names) == len(texts) > 1):
        return names
    return {name for name in full_names if counts[name] >= NAME_REPEATS}


def _is_full_name(label: str) -> bool:
    parts = label.partition("(")[0].split()
    is_capitalised = all(part[0].isupper() or part in _PARTICLES for part in parts)
    return 1 < len(parts) <= 5 and is_capitalised and not label.isupper()


def _upper_case_names(texts: list[str]) -> set[str]:
    """The speakers of `NAME: text`, where an acronym such as `TCP:` is not one."""
    spoken = [text for text in texts if text.strip()]
    labels = [label for text in spoken if ":" in text for label in _LABEL.finditer(text)]
    counts = Counter(label["name"] or label["role"] for label in labels)
    roles = {name for name in counts if _IS_ROLE.fullmatch(name)}
    names = {label["name"] for label in labels if label["arrows"] and label["name"]}
    opener = _LABEL.match(spoken[0].lstrip()) if spoken else None
    # In captions typed wholly in capitals, case says nothing.
    if not all(text.isupper() for text in spoken):
        for name, count in counts.items():
            opens_file = opener is not None and opener["name"] == name and len(name) > 3
            is_likely = count > 1 or opens_file or (" " in name and bool(roles or _IS_ROLE.search(name)))
            if is_likely and re.search("[AEIOUYÀ-Þ]", name):
                names.add(name)
    return roles | set(filter(can_be_name, names))
