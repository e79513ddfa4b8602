"""Where a source or a moment can be played or seen: on this server, or where its video is hosted."""

import re
from urllib.parse import quote, unquote_plus, urlsplit

from quoth.types.source import Kind, Source, State

SECONDS = "{seconds}"
_KALTURA_ENTRY = r"(media|id|entry_?id|playlist)/(.+/)?\d_\w{8}(/|$)"
_START_PARAMETERS = {
    r"([^/]+\.)?youtube(-nocookie)?\.com/embed/": f"start={SECONDS}",
    r"([^/]+\.)?(youtube\.com|youtu\.be)/": f"t={SECONDS}",
    # Universities serve these three under their own names, so the path must tell.
    r".+/panopto/pages/": f"start={SECONDS}",
    rf"([^/]+\.)?kaltura\.com/|.+/{_KALTURA_ENTRY}": f"kalturaStartTime={SECONDS}",
    r".+/paella\d*/ui/": f"time={SECONDS}s",
}
"""YouTube, Panopto, Kaltura and Opencast, by a pattern of the host and path."""
_MEDIA_FILE = re.compile(r"/playmanifest/|\.(mp[34]|m4[av]|webm|mov|og[gv])$")
_TIME_FRAGMENT = re.compile(r"t=[\d:.,hms]*")


def source_links(source: Source) -> dict[str, str | None]:
    return {
        "media_url": media_url(source),
        "pdf_url": pdf_url(source),
        "moment_url": source.url and moment_template(source.url),
    }


def moment_links(source: Source, start: float | None, page: int | None) -> dict[str, str]:
    """Only those that it has."""
    pdf = pdf_url(source)
    links = {
        "media_url": media_url(source),
        "hosted_url": source.url and moment_url(source.url, start),
        "pdf_url": pdf and f"{pdf}#page={page}",
    }
    return {name: link for name, link in links.items() if link}


def media_url(source: Source) -> str | None:
    return _if_there(source, "media") if source.kind is Kind.RECORDING else None


def pdf_url(source: Source) -> str | None:
    """A PowerPoint file is never served: its speaker notes and hidden slides would go with it."""
    is_pdf = source.path.suffix.lower() == ".pdf"
    return _if_there(source, "pdf") if is_pdf and source.state is State.READY else None


def _if_there(source: Source, part: str) -> str | None:
    """A file that has changed since it was read would not match the words, and was never published."""
    return f"/api/sources/{source.id}/{part}" if source.is_as_read else None


def moment_template(url: str) -> str:
    """The address with `SECONDS` where its site takes a starting time, in place of any that it had."""
    parts = urlsplit(url.replace(SECONDS, quote(SECONDS)))
    place = f"{parts.hostname}{parts.path or '/'}".lower()
    fragment = "&".join(pair for pair in parts.fragment.split("&") if not _TIME_FRAGMENT.fullmatch(pair))
    start = next((each for pattern, each in _START_PARAMETERS.items() if re.match(pattern, place)), None)
    if "kalturaStartTime=" in parts.query:  # Any site may embed Kaltura's player, which reads its address.
        start = f"kalturaStartTime={SECONDS}"
    if start and not _MEDIA_FILE.search(place):
        stale = ("t", "start", "st", start.partition("=")[0])
        pairs = [p for p in parts.query.split("&") if p and unquote_plus(p.partition("=")[0]) not in stale]
        return parts._replace(query="&".join([*pairs, start]), fragment=fragment).geturl()
    if fragment and not _MEDIA_FILE.search(place):  # It may be what chooses the video, as in #/watch/12.
        return parts.geturl()
    # A media fragment, which browsers apply to plain files, and Vimeo to its own.
    start = f"t={SECONDS}s" if re.match(r"([^/]+\.)?vimeo\.com/", place) else f"t={SECONDS}"
    return parts._replace(fragment=f"{fragment}&{start}".lstrip("&")).geturl()


def moment_url(url: str, start: float | None) -> str:
    return url if start is None else moment_template(url).replace(SECONDS, str(int(start)))
