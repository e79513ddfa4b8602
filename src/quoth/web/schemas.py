"""The bodies of requests and replies, as OpenAPI shows them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from quoth.answer import Outcome
from quoth.library import LONGEST_QUESTION, MOST_ANSWERS
from quoth.progress import Activity
from quoth.sheet import Cell
from quoth.source import Kind, State
from quoth.web import limits
from quoth.web.access import Role
from quoth.web.intake import JobState

LONGEST_URL = 2000
Position = Annotated[int, Field(ge=0, lt=2**31)]
SourceIds = Annotated[list[int], Field(min_length=1)]
Words = Annotated[str, Field(min_length=1, max_length=LONGEST_QUESTION)]


class _Body(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class _Scoped(_Body):
    sources: SourceIds | None = None
    """The ids of the sources to look in. By default, all."""


class Question(_Scoped):
    question: Words = Field(examples=["What is aliasing?"])
    top: int = Field(3, ge=1, le=MOST_ANSWERS)
    now: datetime | None = None
    """The wall-clock time that "today" counts from. By default, the server's."""
    language: str | None = Field(None, max_length=32, examples=["en"])


class Search(_Scoped):
    words: Words = Field(examples=['"sampling rate"'])
    limit: int = Field(100, ge=1, le=limits.MOMENTS_FOUND)


class SourceChange(_Body):
    """What is left out stays as it is."""

    published: bool | None = None
    url: str | None = Field(None, max_length=LONGEST_URL)
    """Where the video is hosted. Null takes the link away."""


class Publishing(_Body):
    sources: SourceIds
    published: bool


class Edit(_Body):
    words: tuple[Position, Position]
    """The positions in the transcript of the first word to change, and of the one after the last."""
    text: str
    """Empty deletes the words. The same words confirm them."""
    expected: str | None = None
    """The words as the caller saw them. If they have changed since, the reply is 409."""


class Replacement(_Scoped):
    old: Words = Field(examples=["List"])
    """A whole word or phrase. In lower case, it matches any case."""
    new: str = Field(examples=["Lisp"])
    only: Annotated[list[tuple[int, Position]], Field(min_length=1)] | None = None
    """Some places of a preview or a suggestion, each as its source's id and first word. By default, all."""
    preview: bool = False
    """Say what would change, and change nothing."""


class Change(_Body):
    source: str
    source_id: int | None
    words: tuple[int, int] | None
    """Null while it does not show: a later correction covers it, or its source or place is gone."""
    start: float | None
    end: float | None
    old: str
    new: str
    before: str
    after: str


class _Changes(_Body):
    old: str
    new: str
    changes: list[Change]


class Correction(_Changes):
    id: int | None
    """Null in a preview."""


class Suggestion(_Changes):
    reason: str


class Failure(_Body):
    detail: str


class Health(_Body):
    status: Literal["ok"]


class Limits(_Body):
    question_characters: int
    spoken_seconds: int
    upload_bytes: int
    suffixes: list[str]


class Session(_Body):
    role: Role
    title: str | None
    protected: bool
    """Whether the server asks for a token."""
    class_token: str | None
    """Shown to the owner alone."""
    limits: Limits


class Moment(_Body):
    model_config = ConfigDict(extra="allow")

    text: str
    source: str
    source_id: int
    start: float | None
    end: float | None
    words: tuple[int, int]
    """The positions in the transcript of its first word, and of the one after its last."""
    before: str
    after: str
    page: int | None = None
    """Present for a slide file; from 1."""
    on_screen: bool = False
    """Present for words that the video shows and nobody says. `words` are then in the screen's transcript."""
    pdf_url: str | None = None
    """The file at this page; present for a PDF."""
    media_url: str | None = None
    """Present where there is a recording."""
    hosted_url: str | None = None
    """This moment where the video is hosted; present for a linked source."""


class Quote(Moment):
    kind: Literal["quote"]
    confidence: float


class Table(_Body):
    model_config = ConfigDict(extra="allow")

    kind: Literal["table"]
    text: str
    columns: list[str]
    rows: list[list[Cell]]
    relations: list[str]
    understood: str
    sql: str
    parameters: list[Cell]
    confidence: float
    truncated: bool


class Reply(_Body):
    question: str
    answered: bool
    """When false, `answers` are only the nearest moments."""
    outcome: Outcome
    answers: list[Annotated[Quote | Table, Field(discriminator="kind")]]
    searched: tuple[int, int] | None = None
    """Sources searched and sources in all; present while some are unfinished or failed."""


class Found(_Body):
    moments: list[Moment]
    truncated: bool
    searched: tuple[int, int] | None = None


class Heard(_Body):
    question: str


class Source(_Body):
    id: int
    source: str
    kind: Kind
    state: State
    language: str | None
    duration: float | None
    url: str | None
    moment_url: str | None
    """`url`, with `{seconds}` where a starting time goes."""
    media_url: str | None
    pdf_url: str | None
    published: bool
    corrections: int
    """How many places in it have been corrected."""
    uploaded: bool = False
    """Removing it deletes its file. This and the rest are for the owner alone."""
    warnings: list[str] = []
    error: str | None = None
    model: str | None = None


class Word(_Body):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None
    opens: Literal["cue", "paragraph", "heading", "slide"] | None = None
    page: int | None = None
    doubtful: bool = False
    """The recogniser was unsure of it, and nobody has corrected or confirmed it."""


class Transcript(_Body):
    language: str | None
    duration: float | None
    words: list[Word]


class Job(_Body):
    id: int
    name: str
    state: JobState
    activity: Activity | None
    done: float | None
    """The share of `activity` that is done, from 0 to 1, where it is known."""
    notes: list[str]
    source_id: int | None
