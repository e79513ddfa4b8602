"""Questions, typed and spoken, and phrase search."""

from io import BytesIO
from typing import Annotated, Any

from fastapi import APIRouter, Query

from quoth.web import schemas
from quoth.web.visit import Visitor

_SOUND = {"required": True, "content": {"application/octet-stream": {"schema": {"format": "binary"}}}}

router = APIRouter(tags=["asking"])


@router.post("/ask", response_model=schemas.Reply, response_model_exclude_unset=True)
async def ask(asked: schemas.Question, visit: Visitor) -> dict[str, Any]:
    """Answer with quotes and their moments, or with rows from the tables."""

    def answer() -> dict[str, Any]:
        reply = visit.view.ask(
            asked.question,
            within=asked.sources,
            top=asked.top,
            now=asked.now and asked.now.replace(tzinfo=None),
            language=asked.language,
        ).to_json()
        return reply | {"answers": visit.with_links(reply["answers"])}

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
        found = visit.view.search_page(asked.words, asked.sources, asked.limit)
        return found | {"moments": visit.with_links(found["moments"])}

    return await visit.site.lanes.asking.run(visit.request, find)
