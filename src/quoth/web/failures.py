"""Errors as HTTP replies. Each is `{"detail": "a sentence"}`."""

import logging
import re
from itertools import takewhile

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from quoth.errors import ConflictError, QuothError, SourceError, UnknownSourceError, UsageError
from quoth.web import limits
from quoth.web.access import Grant, Role

_FAULTS_NAMED = 3
_COMMAND = re.compile(r"(?<!\S)--[a-z]|`quoth |pip install|in a clone")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")
_CLAUSE_END = re.compile(r"(?=[,;:] )")
_CONDITION = re.compile(r"(^|[,;:] )(if|to) [^,;:]*$", re.IGNORECASE)
_log = logging.getLogger(__name__)


def busy() -> HTTPException:
    return _unavailable("The server is busy. Try again in a moment.")


def without_commands(message: str) -> str:
    """The message without its advice on commands and their options, which are no use on a page."""
    sentences = []
    for sentence in _SENTENCE_END.split(message):
        clauses = list(takewhile(lambda clause: not _COMMAND.search(clause), _CLAUSE_END.split(sentence)))
        if (kept := "".join(clauses)) != sentence:
            kept = _CONDITION.sub("", kept)
            kept += "." if kept and sentence.endswith(".") else ""
        sentences.append(kept)
    return " ".join(filter(None, sentences)) or "That cannot be done here."


def refusal(error: HTTPException) -> JSONResponse:
    # A message may quote its request, lone surrogates and all.
    detail = without_commands(error.detail).encode(errors="replace").decode()
    return JSONResponse({"detail": detail}, error.status_code, error.headers)


def explain_failures(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> JSONResponse:
        return refusal(_translated(error, request.state.grant))

    for kind in (HTTPException, RequestValidationError, ClientDisconnect, QuothError):
        app.add_exception_handler(kind, handle)


def _translated(error: Exception, grant: Grant | None) -> HTTPException:
    """The library's own messages name its files, so a class gets only those about the request."""
    match error:
        case HTTPException():
            return error
        case RequestValidationError():
            faults = error.errors()[:_FAULTS_NAMED]
            return HTTPException(
                422, "; ".join(f"{'.'.join(map(str, f['loc']))}: {f['msg']}" for f in faults)
            )
        case ClientDisconnect():
            return HTTPException(400, "The request was broken off.")
        case UnknownSourceError():
            return HTTPException(404, "There is no such source.")
        case ConflictError():
            return HTTPException(409, str(error))
        case UsageError():
            return HTTPException(422, str(error))
        case SourceError():
            return HTTPException(422, f"The recording cannot be used: {error.cause}")
    _log.error("%s", error)
    is_owner = grant and grant.role is Role.OWNER
    return _unavailable(str(error) if is_owner else "The server has a fault. Tell its owner.")


def _unavailable(message: str) -> HTTPException:
    return HTTPException(503, message, {"Retry-After": str(limits.RETRY_AFTER_S)})
