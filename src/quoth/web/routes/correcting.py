"""Correcting transcripts. None of it is for a class: even the history quotes what is not published."""

from typing import Annotated, Any

from fastapi import APIRouter, Path

from quoth.web import schemas
from quoth.web.visit import Manager

router = APIRouter(tags=["correcting"])


@router.post(
    "/sources/{source_id}/corrections", response_model=schemas.Correction, response_model_exclude_unset=True
)
async def correct(source_id: int, edit: schemas.Edit, visit: Manager) -> dict[str, Any]:
    """Change some words of a transcript. They keep their times, and can be found at once."""
    return await visit.site.lanes.correcting.run(
        visit.request,
        lambda: visit.library.correct(source_id, *edit.words, edit.text, expected=edit.expected).to_json(),
    )


@router.post("/replacements", response_model=schemas.Correction, response_model_exclude_unset=True)
async def replace(asked: schemas.Replacement, visit: Manager) -> dict[str, Any]:
    """Replace a word or phrase across the course, or preview that."""
    return await visit.site.lanes.correcting.run(
        visit.request,
        lambda: visit.library.replace(
            asked.old, asked.new, within=visit.within(asked), only=asked.only, preview=asked.preview
        ).to_json(),
    )


@router.get(
    "/corrections", response_model=schemas.list_of(schemas.Correction), response_model_exclude_unset=True
)
async def list_corrections(visit: Manager) -> list[dict[str, Any]]:
    """Every edit and replacement, oldest first."""
    return await visit.site.lanes.correcting.run(
        visit.request, lambda: [each.to_json() for each in visit.library.corrections()]
    )


@router.post(
    "/corrections/{correction_id}/undo", response_model=schemas.Correction, response_model_exclude_unset=True
)
async def undo_and_report(correction_id: Annotated[int, Path(ge=1)], visit: Manager) -> dict[str, Any]:
    """Undo a correction, and return it. Its `held` are the places where a later edit still holds."""
    return await visit.site.lanes.correcting.run(
        visit.request, lambda: visit.library.undo(correction_id).to_json()
    )


@router.delete("/corrections/{correction_id}", status_code=204)
async def undo(correction_id: Annotated[int, Path(ge=1)], visit: Manager) -> None:
    """Undo an edit, or every place of a replacement."""
    await visit.site.lanes.correcting.run(visit.request, lambda: visit.library.undo(correction_id))


@router.get("/suggestions", response_model=schemas.list_of(schemas.Suggestion))
async def list_suggestions(visit: Manager) -> list[dict[str, Any]]:
    """Replacements that the course's own vocabulary suggests. None is made until it is asked for."""
    return await visit.site.lanes.suggesting.run(
        visit.request, lambda: [each.to_json() for each in visit.library.suggestions()]
    )
