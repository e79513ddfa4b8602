"""Links to a moment of a video that is hosted elsewhere."""

from urllib.parse import quote, unquote_plus, urlsplit

SECONDS = "{seconds}"
_YOUTUBE = (".youtube.com", ".youtu.be", ".youtube-nocookie.com")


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
