"""Uploading files, and following them into the library."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query
from starlette.concurrency import run_in_threadpool

from quoth.errors import NameTakenError
from quoth.ingest.uploads import Arrival, IfTaken
from quoth.web import limits, schemas
from quoth.web.access import Grant
from quoth.web.failures import busy, without_commands
from quoth.web.intake import Held, Job
from quoth.web.receiving import receive_files
from quoth.web.visit import Manager, ManagerVisit

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FORM = {"type": "object", "properties": {"files": _FILES}, "required": ["files"]}
_BODY = {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
_IF_TAKEN = Query(description="For a name that holds other content. By default the reply is 409.")

router = APIRouter(tags=["adding"])


def _described(job: Job) -> schemas.UploadJob:
    step = job.step if job.state == "working" else None
    return schemas.UploadJob(
        id=job.id,
        name=job.name,
        state=job.state,
        activity=step.activity if step else None,
        done=min(step.done / step.total, 1) if step and step.total else None,
        notes=list(map(without_commands, job.notes)),
        taken=job.held.taken if job.held else [],
        source_id=job.source_id,
    )


def _job(visit: ManagerVisit, job_id: int) -> Job:
    for job in visit.site.intake.jobs(visit.grant.folder):
        if job.id == job_id:
            return job
    raise HTTPException(404, "There is no such job.")


def _keep(
    visit: ManagerVisit, folder: str | None, arrivals: list[Arrival], if_taken: IfTaken
) -> list[schemas.UploadJob]:
    uploads = visit.site.share(Grant(visit.grant.role, folder)).library.uploads
    return list(map(_described, visit.site.intake.submit(uploads.keep(arrivals, if_taken), folder)))


@contextmanager
def _storing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HTTPException(413, f"The file cannot be stored: {error.strerror}.") from error


@router.post("/uploads", status_code=202, openapi_extra={"requestBody": _BODY})
async def upload(
    visit: Manager, if_taken: Annotated[IfTaken | Literal["ask"], _IF_TAKEN] = None
) -> list[schemas.UploadJob]:
    """Store files, in the folders that their names have, and start a job for each source that they make."""
    intake, folder = visit.site.intake, visit.grant.folder
    if sum(job.is_active for job in intake.jobs(None)) >= limits.MAX_UPLOADS_WAITING:
        raise busy()
    with _storing(), ExitStack() as landing:
        arrivals = await receive_files(visit.request, landing.enter_context(visit.library.uploads.landing()))
        try:
            return await run_in_threadpool(
                _keep, visit, folder, arrivals, None if if_taken == "ask" else if_taken
            )
        except NameTakenError as error:
            if if_taken != "ask":
                raise
            return [_described(intake.hold(Held(arrivals, list(error.names), landing.pop_all()), folder))]


@router.get("/jobs")
async def list_jobs(visit: Manager) -> list[schemas.UploadJob]:
    """The uploads that are under way, and the latest that have finished."""
    return list(map(_described, visit.site.intake.jobs(visit.grant.folder)))


@router.patch("/jobs/{job_id}", status_code=202)
def answer_job(job_id: int, answer: schemas.Decision, visit: Manager) -> list[schemas.UploadJob]:
    """Say what a job that is asking should do. New jobs take its place."""
    job = _job(visit, job_id)
    held = visit.site.intake.release(job)
    with _storing(), held.landing:
        return _keep(visit, job.folder, held.arrivals, answer.if_taken)


@router.delete("/jobs/{job_id}", status_code=204)
def dismiss_job(job_id: int, visit: Manager) -> None:
    """Drop a job from the list. One that is under way is stopped, and its upload deleted."""
    visit.site.intake.dismiss(_job(visit, job_id))
