"""Where a source or a moment can be played or seen: on this server, or where its video is hosted."""

import os
from urllib.parse import quote, unquote_plus, urlsplit

from quoth.types.source import Kind, Source, State

SECONDS = "{seconds}"
_YOUTUBE = (".youtube.com", ".youtu.be", ".youtube-nocookie.com")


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
    is_pdf = source.kind is Kind.SLIDES and source.path.suffix.lower() == ".pdf"
    return _if_there(source, "pdf") if is_pdf and source.state is State.READY else None


def _if_there(source: Source, part: str) -> str | None:
    # Path.is_file raises where a folder cannot be read.
    return f"/api/sources/{source.id}/{part}" if os.path.isfile(source.path) else None  # noqa: PTH113


def moment_template(url: str) -> str:
    """The address with `SECONDS` where its site takes a starting time, in place of any that it had."""
    parts = urlsplit(url.replace(SECONDS, quote(SECONDS)))
    host, path = f".{parts.hostname}", parts.path.lower()
    if host.endswith(_YOUTUBE):
        key = "start" if path.startswith("/embed/") else "t"
    elif path.startswith("/panopto/"):  # Universities serve Panopto under their own names too.
        key = "start"
    else:  # A media fragment, which browsers apply to plain files.
        return parts._replace(fragment=f"t={SECONDS}").geturl()
    pairs = filter(None, parts.query.split("&"))
    kept = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) not in ("t", "start")]
    return parts._replace(query="&".join([*kept, f"{key}={SECONDS}"]), fragment="").geturl()


def moment_url(url: str, start: float | None) -> str:
    return url if start is None else moment_template(url).replace(SECONDS, str(int(start)))
