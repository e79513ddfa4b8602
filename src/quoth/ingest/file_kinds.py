"""What a file is, by its name where that is enough, and why one is passed over."""

import re
from pathlib import Path, PurePath

from quoth.formats.archives import ARCHIVE_SUFFIXES
from quoth.formats.documents.read import SLIDE_SUFFIXES
from quoth.formats.media.audio import MEDIA_SUFFIXES
from quoth.formats.sheets.read import SHEET_SUFFIXES
from quoth.formats.transcripts import CAPTION_SUFFIXES, TEXT_SUFFIXES, is_transcript, sniff
from quoth.store.database import FILE_NAME
from quoth.tables.catalogue import is_domain_file
from quoth.types.source import Kind

KINDS = {
    **dict.fromkeys(MEDIA_SUFFIXES, Kind.RECORDING),
    **dict.fromkeys(CAPTION_SUFFIXES, Kind.CAPTIONS),
    **dict.fromkeys(TEXT_SUFFIXES, Kind.TEXT),
    **dict.fromkeys(SLIDE_SUFFIXES, Kind.SLIDES),
    **dict.fromkeys(SHEET_SUFFIXES, Kind.TABLE),
    ".toml": Kind.DOMAIN,
}
SUFFIXES = frozenset(KINDS) | ARCHIVE_SUFFIXES
LITTER = re.compile(
    rf"\.|~\$|{re.escape(FILE_NAME)}|(__macosx|thumbs\.db|desktop\.ini|node_modules|__pycache__)$",
    re.IGNORECASE,
)
"""Names of files and folders that systems leave behind. They are not even mentioned."""

_TEACHING = {
    "slides in other formats": ".ppt .pps .odp .key",
    "documents in other formats": ".pages .wpd .one .djvu .ps .rst .adoc .org .typ .mht .mhtml .numbers",
    "archives in other formats": ".7z .rar .tar .tgz .h5p",
    "captions in other formats": ".sub .smi .sami .stl .itt .lrc",
}
_OTHER = {
    "pictures": ".bmp .eps .gif .heic .ico .jpeg .jpg .png .psd .svg .tif .tiff .webp",
    "programs": ".c .cpp .css .go .h .java .jl .js .m .py .r .rs .scss .sh .sql",
    "settings and data of other programs": ".cfg .ini .json .log .m3u .toml .xml .yaml .yml",
}
_UNREAD = {suffix: kind for kind, suffixes in (_TEACHING | _OTHER).items() for suffix in suffixes.split()}
TEACHING_KINDS = frozenset({*_TEACHING, "files left out of the backup"})
"""Of what is passed over, the kinds that may hold the answer to a question."""

# As Moodle and Canvas name them when a teacher downloads all that was handed in.
_SUBMISSION = re.compile(
    r"_assignsubmission_|(?:^|/)submissions(?: ?\(\d+\))?(?:\.zip$|/[^/]*_\d+_[^/]*$)", re.IGNORECASE
)
_CHAT_NAME = re.compile(r"chat|recording|^gmt\d{8}", re.IGNORECASE)
_SURE_CHAT_NAME = re.compile(r"newchat|saved_(?:new_)?chat", re.IGNORECASE)
_CHAT_LINE = re.compile(r"\W*(?:[\d-]{10} )?\d\d:\d\d:\d\d(?:\t[^\t\n]+:\s|\s+From\s.+:)")


def unread_by_name(name: str) -> str | None:
    """The kind of file, as a plural, if a path with forward slashes is enough to pass it over."""
    if _SUBMISSION.search(name):
        return "submissions"
    if (suffix := PurePath(name).suffix.lower()) in SUFFIXES:
        return None
    return _UNREAD.get(suffix) or (f"{suffix} files" if suffix else "files without an extension")


def unread_by_content(path: Path) -> str | None:
    """The same for a suffix that Quoth reads. Most .json, .xml and .toml files are some program's."""
    suffix = path.suffix.lower()
    if suffix == ".txt" and _CHAT_NAME.search(path.name):
        return "chats" if _SURE_CHAT_NAME.search(path.name) or _CHAT_LINE.match(sniff(path)) else None
    if suffix in (".json", ".xml", ".toml") and not (is_domain_file if suffix == ".toml" else is_transcript)(
        path
    ):
        return _UNREAD[suffix]
    return None
