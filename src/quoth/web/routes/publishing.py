"""Choosing what a class sees."""

from fastapi import APIRouter

from quoth.web import schemas
from quoth.web.visit import Manager

router = APIRouter(tags=["publishing"])


@router.patch("/sources", status_code=204)
def publish_each(asked: schemas.Publishing, visit: Manager) -> None:
    """Publish or unpublish exactly these sources. If one of them does not exist, none is changed."""
    visit.library.publish(asked.sources, asked.published)
