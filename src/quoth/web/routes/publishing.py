"""Choosing what a class sees."""

from typing import Any

from fastapi import APIRouter

from quoth.web import schemas
from quoth.web.visit import Manager

router = APIRouter(tags=["publishing"])


@router.post("/publishing", response_model=schemas.PublishReport, response_model_exclude_unset=True)
def publish(asked: schemas.PublishRequest, visit: Manager) -> dict[str, Any]:
    """Publish or unpublish sources, folders or everything, and say what changes and what is held back."""
    return visit.library.publish(
        visit.within(asked), asked.published, bulk=asked.bulk, preview=asked.preview
    ).to_json()


@router.patch("/sources", status_code=204)
def publish_each(asked: schemas.Publishing, visit: Manager) -> None:
    """Publish or unpublish exactly these sources. If one of them does not exist, none is changed."""
    visit.library.publish(asked.sources, asked.published)
