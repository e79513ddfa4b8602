"""Questions, typed and spoken, phrase search and outlines."""

from contextlib import suppress
from io import BytesIO
from typing import Annotated, Any

from fastapi import APIRouter, Query

from quoth.errors import UnknownSourceError, UsageError
from quoth.language.variants import variants
from quoth.types.answer import Quote
from quoth.view import View
from quoth.web import limits, schemas
from quoth.web.visit import Visitor

_SOUND = {"required": True, "content": {"application/octet-stream": {"schema": {"format": "binary"}}}}

router = APIRouter(tags=["asking"])


def _blocks(view: View, quote: Quote) -> list[dict[str, Any]] | None:
    with suppress(UnknownSourceError):  # It was removed a moment ago.
        blocks = list(map(schemas.block_json, view.blocks(quote)))
        if any(block["kind"] != "paragraph" or len(block["parts"]) > 1 for block in blocks):
            return blocks
    return None


@router.post("/ask", response_model=schemas.Reply, response_model_exclude_unset=True)
async def ask(asked: schemas.Question, visit: Visitor) -> dict[str, Any]:
    """Answer with quotes and their moments, or with rows from the tables."""

    def answer() -> dict[str, Any]:
        reply = visit.view.ask(
            asked.question,
            within=visit.within(asked),
            top=asked.top,
            now=asked.now and asked.now.replace(tzinfo=None),
            language=asked.language,
            after=asked.after,
        )
        body = reply.to_json()
        for each, described in zip(reply.answers, visit.with_links(body["answers"]), strict=True):
            if isinstance(each, Quote) and each.start is None and (blocks := _blocks(visit.view, each)):
                described["blocks"] = blocks
        # What is not in one week may well be in the course, so the lecturer is not told that it is uncovered.
        if asked.logged and not visit.grant.manages and (reply.answered or not visit.within(asked)):
            body["receipt"] = visit.site.log.note(reply, visit.grant.folder)
        return body

    return await visit.site.lanes.asking.run(visit.request, answer)


@router.post("/hear", openapi_extra={"requestBody": _SOUND})
async def hear(visit: Visitor, language: Annotated[str | None, Query(max_length=32)] = None) -> schemas.Heard:
    """The words of a spoken question, to pass to `ask`. The body is a recording in any usual format."""
    sound = BytesIO(await visit.request.body())
    question = await visit.site.lanes.hearing.run(
        visit.request,
        lambda: visit.view.hear(sound, language=language),
    )
    return schemas.Heard(question=question)


@router.post("/search", response_model=schemas.SearchPage, response_model_exclude_unset=True)
async def search(asked: schemas.Search, visit: Visitor) -> dict[str, Any]:
    """The moments at which words, or a "quoted phrase", were said or shown, in the order of the course."""

    def find() -> dict[str, Any]:
        found = visit.view.search_page(asked.words, visit.within(asked), asked.limit, asked.first)
        spellings = {each for language in visit.view.languages() for each in variants(asked.words, language)}
        return found | {"moments": visit.with_links(found["moments"]), "spellings": sorted(spellings)}

    return await visit.site.lanes.asking.run(visit.request, find)


@router.get("/outline", response_model=schemas.list_of(schemas.Moment), response_model_exclude_unset=True)
async def outline(asked: Annotated[schemas.Scoped, Query()], visit: Visitor) -> list[dict[str, Any]]:
    """The topics of some sources, from their headings, slides and phrases, each with its moment or page."""

    def read() -> list[dict[str, Any]]:
        within = visit.within(asked)
        if len(visit.view.sources(within)) > limits.MAX_SOURCES_OUTLINED:
            raise UsageError(f"An outline is of at most {limits.MAX_SOURCES_OUTLINED} sources. Choose fewer.")
        return visit.with_links([topic.to_json() for topic in visit.view.outline(within)])

    return await visit.site.lanes.reading.run(visit.request, read)
