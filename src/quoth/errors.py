"""Every error that Quoth raises on purpose. Each message is fit to show to a user as it is."""

from pathlib import Path


class QuothError(Exception):
    """The root of the tree."""


class UsageError(QuothError):
    """The call itself is wrong: an empty question, an unknown language, a limit passed."""


class UnknownSourceError(UsageError):
    """A name or pattern matches no source of the library, or several where one is needed."""


class ConflictError(UsageError):
    """What was to be corrected or undone has been changed since the caller saw it."""


class NameTakenError(ConflictError):
    """Other files have the `names` of some uploads. Choose to replace them, or to keep both."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self.names = names

    def __str__(self) -> str:
        return f"Another file is already called {', '.join(self.names)}. Replace it, or keep both."


class SourceError(QuothError):
    """One file cannot be read. The others are unaffected."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = Path(path)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class ModelError(QuothError):
    """A model cannot be downloaded, or is not of a kind that Quoth runs."""


class LibraryError(QuothError):
    """The library is missing, damaged, unwritable or of a newer format."""


class ClusterError(QuothError):
    """The scheduler cannot be reached, or one of its workers cannot run Quoth."""
