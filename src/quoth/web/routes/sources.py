"""The library's sources: their list, words and media. They are reached by id, never by path."""

import json
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from quoth.types.document import blocks_of
from quoth.types.sheet import SheetSummary
from quoth.types.source import Source, State
from quoth.types.transcript import Word
from quoth.web import schemas
from quoth.web.download import Download
from quoth.web.links import media_url
from quoth.web.visit import Manager, Visit, Visitor

Format = Literal["txt", "srt", "vtt", "json"]
_EXPORTS = {"txt": "text/plain", "srt": "application/x-subrip", "vtt": "text/vtt", "json": "application/json"}
_MEDIA: dict[int | str, dict[str, Any]] = {
    200: {"content": {"video/*": {}, "audio/*": {}}},
    206: {"description": "The range that was asked for"},
    416: {"description": "The range lies outside the file"},
}

router = APIRouter(prefix="/sources", tags=["sources"])


def _finished(visit: Visit, source_id: int) -> Source:
    source = visit.view.source(source_id)
    if source.state is not State.READY:
        raise HTTPException(422, f"{source.name} has no transcript: it is {source.state}.")
    return source


def _word(word: Word) -> dict[str, Any]:
    marks = {"opens": word.opens.name.lower() if word.opens else None, "doubtful": word.is_doubtful or None}
    fields = word._asdict() | marks | {"block": None, "level": None}
    return {name: value for name, value in fields.items() if value is not None}


@router.get(
    "",
    response_model=schemas.list_of(schemas.Source),
    responses={304: {"description": "Nothing has changed"}},
)
async def list_sources(visit: Visitor) -> Response:
    """Every source, by name. A class gets those that are published. Send its ETag as If-None-Match."""
    body, etag = await visit.site.lanes.listing.run(visit.request, visit.listing.current)
    # An open page learns from the role that somebody else has signed in, in another tab.
    headers = {"ETag": etag, "Quoth-Role": visit.grant.role}
    if etag in visit.request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type="application/json")


@router.patch("/{source_id}", response_model=schemas.Source)
def change_source(source_id: int, change: schemas.SourceChange, visit: Manager) -> dict[str, Any]:
    """Publish or unpublish a source, or say where its video is hosted."""
    if "url" in change.model_fields_set:
        visit.library.link(source_id, change.url)
    if change.published is not None:
        visit.library.publish(source_id, change.published)
    return visit.listing.describe(visit.view.source(source_id))


@router.delete("/{source_id}", status_code=204)
def remove_source(source_id: int, visit: Manager) -> None:
    """Take a source out of the library. Its file is deleted only if it was uploaded."""
    source = visit.view.source(source_id)
    visit.site.intake.stop(source.path)
    visit.library.remove(source)
    visit.site.prune_copies()


@router.get("/{source_id}/transcript", response_model=schemas.PageTranscript)
async def get_transcript(
    source_id: int,
    visit: Visitor,
    on_screen: Annotated[bool, Query(description="The words that its video shows instead.")] = False,
) -> Response:
    """A source's words. A moment's `words` are positions in this list."""

    def read() -> str:
        transcript = visit.view.transcript(_finished(visit, source_id), on_screen=on_screen)
        words = [_word(word) for word in transcript.words]
        # Written here: checking ten thousand words in the event loop would hold up every other request.
        body: dict[str, Any] = {
            "language": transcript.language,
            "duration": transcript.duration,
            "words": words,
        }
        if on_screen or (words and "start" not in words[0]):
            body["blocks"] = list(map(schemas.block_json, blocks_of(transcript.words)))
        return json.dumps(body, separators=(",", ":"))

    return Response(await visit.site.lanes.reading.run(visit.request, read), media_type="application/json")


@router.get("/{source_id}/sheets")
def get_sheets(source_id: int, visit: Manager) -> list[SheetSummary]:
    """How each of a source's tables was read."""
    return visit.view.sheets(source_id)


@router.get(
    "/{source_id}/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _EXPORTS.values()}}},
)
async def export_transcript(source_id: int, visit: Visitor, format: Format = "vtt") -> Response:
    """A source's transcript as a file. The player's captions are the `vtt`."""

    def export() -> Response:
        source = _finished(visit, source_id)
        name = quote(f"{PurePosixPath(source.name).stem}.{format}")
        return Response(
            visit.view.export(source, format),
            headers={"Content-Disposition": f"attachment; filename*=utf-8''{name}"},
            media_type=_EXPORTS[format],
        )

    return await visit.site.lanes.reading.run(visit.request, export)


@router.head("/{source_id}/media", include_in_schema=False)
@router.get("/{source_id}/media", response_class=FileResponse, responses=_MEDIA)
async def get_media(
    source_id: int,
    visit: Visitor,
    sound_only: Annotated[bool, Query(description="Plain MP3, for a browser that refuses the rest.")] = False,
) -> FileResponse:
    """The recording, with ranges. One that browsers cannot play is converted at the first request."""
    source = await run_in_threadpool(visit.view.source, source_id)
    if not await run_in_threadpool(media_url, source):
        raise HTTPException(404, "This source has no recording here.")
    playables = visit.site.playables
    playable = await run_in_threadpool(playables.ready, source, sound_only=sound_only)
    playable = playable or await visit.site.lanes.converting.run(
        visit.request, lambda: playables.make(source, sound_only=sound_only)
    )
    name = source.path.with_suffix(playable.path.suffix).name
    return Download(playable.path, playable.media_type, name, lambda: visit.view.source(source_id))
