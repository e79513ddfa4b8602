"""Uploading files, and following them into the library."""

from fastapi import APIRouter, HTTPException
from starlette.concurrency import run_in_threadpool

from quoth.web import limits, schemas
from quoth.web.failures import busy
from quoth.web.intake import Job
from quoth.web.receiving import receive_files
from quoth.web.visit import Manager

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FORM = {"type": "object", "properties": {"files": _FILES}, "required": ["files"]}
_BODY = {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}

router = APIRouter(tags=["adding"])


def _described(job: Job) -> schemas.UploadJob:
    step = job.step if job.state == "working" else None
    return schemas.UploadJob(
        id=job.id,
        name=job.upload.main.name,
        state=job.state,
        activity=step.activity if step else None,
        done=min(step.done / step.total, 1) if step and step.total else None,
        notes=job.notes,
        source_id=job.source_id,
    )


@router.post("/uploads", status_code=202, openapi_extra={"requestBody": _BODY})
async def upload(visit: Manager) -> list[schemas.UploadJob]:
    """Store files and start adding them. There is one job for each source that they make."""
    uploads, intake = visit.site.uploads, visit.site.intake
    if sum(job.is_active for job in intake.jobs()) >= limits.MAX_UPLOADS_WAITING:
        raise busy()
    try:
        with uploads.landing() as folder:
            arrivals = await receive_files(visit.request, folder)
            jobs = await run_in_threadpool(lambda: [intake.submit(each) for each in uploads.keep(arrivals)])
    except OSError as error:
        raise HTTPException(413, f"The file cannot be stored: {error.strerror}.") from error
    return [_described(job) for job in jobs]


@router.get("/jobs")
async def list_jobs(visit: Manager) -> list[schemas.UploadJob]:
    """The uploads that are under way, and the latest that have finished."""
    return [_described(job) for job in visit.site.intake.jobs()]


@router.delete("/jobs/{job_id}", status_code=204)
def dismiss_job(job_id: int, visit: Manager) -> None:
    """Drop a job from the list. One that is under way is stopped, and its upload deleted."""
    for job in visit.site.intake.jobs():
        if job.id == job_id:
            return visit.site.intake.dismiss(job)
    raise HTTPException(404, "There is no such job.")
