"""The bodies of requests and replies, as OpenAPI shows them."""

import ast
import inspect
import re
from dataclasses import is_dataclass
from datetime import datetime
from itertools import pairwise
from types import GenericAlias
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from quoth.progress import Activity
from quoth.types import answer, correction, source
from quoth.types.document import INLINE_FORMULA, Block
from quoth.types.record import Record
from quoth.types.transcript import BlockKind
from quoth.view import FOR_THE_OWNER, MAX_ANSWERS, MAX_EARLIER_QUESTIONS, MAX_QUESTION_CHARACTERS
from quoth.web import limits
from quoth.web.access import Role
from quoth.web.intake import JobState

MAX_URL_CHARACTERS = 2000
_FORMULAS = re.compile(f"({INLINE_FORMULA.pattern})")
Position = Annotated[int, Field(ge=0, lt=2**31)]
SourceIds = Annotated[list[int], Field(min_length=1)]
Words = Annotated[str, Field(min_length=1, max_length=MAX_QUESTION_CHARACTERS)]


class _Body(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Scoped(_Body):
    sources: SourceIds | None = None
    """The ids of the sources to look in. By default, all."""
    folders: list[str] = Field([], examples=[["course/week2"]])
    """Folders to look in as well, as the sources' names begin."""


class Question(Scoped):
    question: Words = Field(examples=["What is aliasing?"])
    top: int = Field(3, ge=1, le=MAX_ANSWERS)
    now: datetime | None = None
    """The wall-clock time that "today" counts from. By default, the server's."""
    language: str | None = Field(None, max_length=32, examples=["en"])
    after: list[Words] = Field([], max_length=MAX_EARLIER_QUESTIONS)
    """The earlier questions that this one follows, oldest first."""
    logged: bool = True
    """False keeps it out of the class's questions, as when a page brings an answer up to date."""


class Search(Scoped):
    words: Words = Field(examples=['"sampling rate"'])
    limit: int = Field(100, ge=1, le=limits.MAX_MOMENTS)
    first: Position = 0
    """How many moments to pass over."""


class SourceChange(_Body):
    """What is left out stays as it is."""

    published: bool | None = None
    url: str | None = Field(None, max_length=MAX_URL_CHARACTERS)
    """Where the video is hosted. Null takes the link away."""


class Publishing(_Body):
    sources: SourceIds
    published: bool


class PublishRequest(Scoped):
    published: bool = True
    bulk: bool = True
    """Hold back tables and lists of marks, also among the `sources`."""
    preview: bool = False
    """Say what would change, and change nothing."""


class Decision(_Body):
    if_taken: Literal["replace", "keep_both"]


class Edit(_Body):
    words: tuple[Position, Position]
    """The positions in the transcript of the first word to change, and of the one after the last."""
    text: str
    """Empty deletes the words. The same words confirm them."""
    expected: str | None = None
    """The words as the caller saw them. If they have changed since, the reply is 409."""


class Replacement(Scoped):
    old: Words = Field(examples=["List"])
    """A whole word or phrase. In lower case, it matches any case."""
    new: str = Field(examples=["Lisp"])
    only: Annotated[list[tuple[int, Position]], Field(min_length=1)] | None = None
    """Some places of a preview or a suggestion, each as its source's id and first word. By default, all."""
    preview: bool = False
    """Say what would change, and change nothing."""


class Failure(_Body):
    detail: str


class Health(_Body):
    status: Literal["ok"]


class Limits(_Body):
    question_characters: int
    spoken_seconds: int
    upload_bytes: int
    upload_files: int
    suffixes: list[str]


class SessionKey(_Body):
    key: str
    """A bearer token that works until the session ends."""


class Session(_Body):
    role: Role
    folder: str | None
    """The only folder that the caller can reach, if they came from a learning platform."""
    title: str | None
    protected: bool
    """Whether the server asks for a token."""
    class_token: str | None
    """Shown to the owner alone."""
    ticket: str | None
    """As `?ticket=`, it opens media for a session that has no cookie."""
    limits: Limits


class PageBlock(_Body):
    """A heading, paragraph, list item, table row, piece of code or formula."""

    kind: str = Field(examples=[kind.name.lower() for kind in BlockKind])
    level: int
    """A heading's level or an item's depth, from 1."""
    words: tuple[int, int]
    """Its positions among the words of the transcript, or of the quote."""
    parts: list[str]
    """Its text, split so that every second part is TeX between dollar signs. `|` separates a row's cells."""


def block_json(block: Block) -> dict[str, Any]:
    parts = [block.text] if block.kind is BlockKind.CODE else _FORMULAS.split(block.text)
    if block.kind is BlockKind.FORMULA and block.text.startswith("$$") and block.text.endswith("$$"):
        parts = ["", block.text, ""]
    words = block.words.start, block.words.stop
    return {"kind": block.kind.name.lower(), "level": block.level, "words": words, "parts": parts}


def _field_docstrings(record: type[Record]) -> dict[str, str]:
    """Python does not keep them, and pydantic reads those of a dataclass only without its bases'."""
    classes = (ast.parse(inspect.getsource(each)).body[0] for each in record.__mro__ if is_dataclass(each))
    return {
        ast.unparse(field.target): inspect.cleandoc(ast.literal_eval(text.value))
        for each in classes
        for field, text in pairwise(ast.iter_child_nodes(each))
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def model_of(record: type[Record], **more: Any) -> Any:
    """A public type's JSON as a model, with `more` fields or with other types for its own."""
    documented = _field_docstrings(record)
    fields: dict[str, Any] = {}
    for key, field in record.json_fields().items():
        may_be_absent = "optional" in field.metadata or key in FOR_THE_OWNER
        info = Field(field.default if may_be_absent else ..., description=documented.get(field.name))
        fields[key] = _JSON_TYPES.get(field.type, field.type), info
    return create_model(record.__name__, __doc__=record.__doc__, **fields | more)


def list_of(model: Any) -> Any:
    return GenericAlias(list, model)


def _link(description: str) -> Any:
    return str | None, Field(None, description=description)


_Pair = Annotated[list[int], Field(min_length=2, max_length=2)]
"""Not a tuple, whose `prefixItems` some readers of OpenAPI mistake where it may also be null."""
_JSON_TYPES: dict[Any, Any] = {range: _Pair, range | None: _Pair | None}
_MOMENT_LINKS = {
    "pdf_url": _link("The file at this page; present for a PDF."),
    "media_url": _link("Present where there is a recording."),
    "hosted_url": _link("This moment where the video is hosted; present for a linked source."),
}
_BLOCKS = list[PageBlock] | None, Field(None, description="Present where it is more than plain sentences.")
_Quote, _Table = model_of(answer.Quote, **_MOMENT_LINKS, blocks=_BLOCKS), model_of(answer.TableAnswer)
_CHANGES = list_of(model_of(correction.Change))

_RECEIPT = _link("Present for a class. With it, the answer can be marked as unhelpful.")
Reply = model_of(answer.Reply, receipt=_RECEIPT, outcome=answer.Outcome, answers=list_of(_Quote | _Table))
Moment = model_of(answer.Moment, **_MOMENT_LINKS)
Correction = model_of(correction.Correction, changes=_CHANGES, held=(_CHANGES, []))
Suggestion = model_of(correction.Suggestion, changes=_CHANGES)
Source = model_of(
    source.Source,
    moment_url=_link("`url`, with `{seconds}` where a starting time goes."),
    media_url=_link("Where its recording is played from."),
    pdf_url=_link("Where its PDF is shown from."),
    length=(float | None, Field(None, description="Of the recording, which its words may not fill.")),
    tables=(int, Field(0, description="How many were read from it. For a manager alone.")),
    uploaded=(bool, Field(False, description="Removing it deletes its file. For the owner alone.")),
)
_HELD_BACK = list_of(model_of(source.HeldBack, source=Source))
PublishReport = model_of(source.PublishReport, changed=list_of(Source), held=_HELD_BACK, cautions=_HELD_BACK)
SearchPage = create_model(
    "SearchPage",
    moments=list_of(Moment),
    truncated=bool,
    total=(int | None, Field(None, description="With the first page, unless there are over 10,000.")),
    searched=(tuple[int, int] | None, None),
    spellings=(list[str], Field(description="The ways of writing the words that were looked for.")),
)


class Heard(_Body):
    question: str


class PageWord(_Body):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None
    opens: Literal["cue", "paragraph", "heading", "slide"] | None = None
    page: int | None = None
    doubtful: bool = False
    """The recogniser was unsure of it, and nobody has corrected or confirmed it."""


class PageTranscript(_Body):
    language: str | None
    duration: float | None
    words: list[PageWord]
    blocks: list[PageBlock] | None = None
    """Present for a document, for slides, and for the words on a video's screen."""


class UploadJob(_Body):
    id: int
    name: str
    state: JobState
    activity: Activity | None
    done: float | None
    """The share of `activity` that is done, from 0 to 1, where it is known."""
    notes: list[str]
    taken: list[str]
    """While it is asking: the names that hold other content already."""
    source_id: int | None
