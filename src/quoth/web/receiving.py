"""A form's files, streamed to the library's disk. FastAPI's own parser would put them in /tmp first."""

import os
from pathlib import Path

from fastapi import HTTPException, Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import File, FormParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from quoth.errors import UsageError
from quoth.ingest.uploads import Arrival, safe_name
from quoth.web.limits import MAX_UPLOAD_FILES

_FORM = "multipart/form-data"


async def receive_files(request: Request, folder: Path) -> list[Arrival]:
    arrivals: list[Arrival] = []
    whole = False

    def arrived(file: File) -> None:
        if file.in_memory:
            file.flush_to_disk()
        file.close()
        if len(arrivals) == MAX_UPLOAD_FILES:
            raise HTTPException(413, f"Send at most {MAX_UPLOAD_FILES} files at a time.")
        name = safe_name((file.file_name or b"").decode(errors="replace"))
        arrivals.append(Arrival(name, Path(os.fsdecode(file.actual_file_name or b""))))

    def ended() -> None:
        nonlocal whole
        whole = True

    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != _FORM.encode() or b"boundary" not in options:
        raise UsageError(f"Send the files as {_FORM}.")
    config = {"UPLOAD_DIR": str(folder), "UPLOAD_DELETE_TMP": False, "MAX_FIELDS": 0}
    try:
        parser = FormParser(_FORM, None, arrived, ended, options[b"boundary"], config=config)
        async for chunk in request.stream():
            await run_in_threadpool(parser.write, chunk)
    except FormParserError as error:
        raise UsageError(f"The form's files cannot be taken: {error}") from error
    if not (whole and arrivals):
        raise UsageError("No whole file arrived. Send it again.")
    return arrivals
