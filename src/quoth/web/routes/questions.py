"""What the class asked, and the lecturer's answers."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Response
from pydantic import BaseModel, Field

from quoth.classroom.classroom import MAX_ANSWER_CHARACTERS, Classroom
from quoth.classroom.log import MAX_KEPT_DAYS, QuestionLog
from quoth.types import classroom
from quoth.web import schemas
from quoth.web.visit import Manager, ManagerVisit, Visitor

router = APIRouter(tags=["class"])

_Questions = schemas.model_of(
    classroom.ClassQuestions,
    groups=schemas.list_of(schemas.model_of(classroom.QuestionGroup)),
    moments=schemas.list_of(schemas.model_of(classroom.AskedMoment)),
)
_Answer = schemas.model_of(classroom.LecturerAnswer)
_Id = Annotated[int, Path(ge=1)]


class Retention(BaseModel):
    kept_days: int = Field(ge=0, le=MAX_KEPT_DAYS, description="With 0, no question is kept.")


class NewAnswer(BaseModel):
    """Either `text`, or `source_id` and `words`."""

    question: schemas.Words
    text: str | None = Field(None, max_length=MAX_ANSWER_CHARACTERS)
    source_id: int | None = None
    words: tuple[schemas.Position, schemas.Position] | None = None
    folder: str | None = Field(None, description="The course. An instructor's is their own.")


def _classroom(visit: ManagerVisit) -> Classroom:
    visit.site.log.flush()
    return visit.library.classroom


@router.get("/questions", response_model=_Questions)
async def list_questions(visit: Manager) -> dict[str, Any]:
    """Like questions, grouped and counted, with those that need an answer first."""
    return await visit.site.lanes.suggesting.run(
        visit.request, lambda: _classroom(visit).questions().to_json()
    )


@router.get("/questions/csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_questions(visit: Manager) -> Response:
    """The same groups, for a spreadsheet."""
    from quoth.classroom.summary import as_csv

    asked = await visit.site.lanes.suggesting.run(visit.request, lambda: _classroom(visit).questions())
    saved_as = {"content-disposition": 'attachment; filename="questions.csv"'}
    return Response(as_csv(asked.groups), media_type="text/csv", headers=saved_as)


@router.delete("/questions", status_code=204)
def clear_questions(visit: Manager) -> None:
    """Delete every question. The lecturer's answers stay."""
    _classroom(visit).log.clear()


@router.get("/questions/retention")
def get_retention(visit: Visitor) -> Retention:
    """For how long the caller's class's questions are kept."""
    return Retention(kept_days=QuestionLog(visit.site.folder, visit.grant.folder).kept_days())


@router.put("/questions/retention")
def set_retention(retention: Retention, visit: Manager) -> Retention:
    """Older questions are deleted at once. An instructor cannot keep them longer than the owner allows."""
    _classroom(visit).log.keep_for(retention.kept_days)
    return get_retention(visit)


@router.post("/questions/unhelpful", status_code=204)
async def mark_unhelpful(receipt: Annotated[str, Body(embed=True, max_length=64)], visit: Visitor) -> None:
    """Say that an answer did not help, by the `receipt` that came with it."""
    visit.site.log.mark_unhelpful(receipt)


@router.get("/answers", response_model=schemas.list_of(_Answer))
def list_answers(visit: Manager) -> list[dict[str, Any]]:
    """The lecturer's answers, oldest first."""
    return [answer.to_json() for answer in visit.library.classroom.answers()]


@router.post("/answers", response_model=_Answer)
def add_answer(answer: NewAnswer, visit: Manager) -> dict[str, Any]:
    """Answer a question for anyone who asks it or the like."""
    return _put(answer, visit, None)


@router.put("/answers/{answer_id}", response_model=_Answer)
def edit_answer(answer_id: _Id, answer: NewAnswer, visit: Manager) -> dict[str, Any]:
    """Change an answer or its question."""
    return _put(answer, visit, answer_id)


@router.delete("/answers/{answer_id}", status_code=204)
def withdraw_answer(answer_id: _Id, visit: Manager) -> None:
    """Take an answer back."""
    visit.library.classroom.withdraw(answer_id)


def _put(new: NewAnswer, visit: ManagerVisit, replacing: int | None) -> dict[str, Any]:
    words = range(*new.words) if new.words else None
    return visit.library.classroom.answer(
        new.question, new.text, source=new.source_id, words=words, folder=new.folder, replacing=replacing
    ).to_json()
