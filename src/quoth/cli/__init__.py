"""The command line: the only code that prints or exits."""

import io
import os
import sys

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130
"""As a shell reports Ctrl-C."""


def main() -> None:
    # Quoth keeps every core busy itself, and the hub client's hints are not for its users.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run() -> None:
    from quoth.cli.app import app
    from quoth.cli.terminal import showing_progress, tell
    from quoth.errors import QuothError, UsageError

    try:
        with showing_progress():
            # On Windows even a quoted glob would be expanded, and `publish "week3/*"` name every file there.
            app(prog_name="quoth", windows_expand_args=False)
    except QuothError as error:
        tell(error)
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILED)
    except OSError as error:  # A full disk can stop any write, even of a lock or of the output.
        tell(f"{error.filename or 'Stopped'}: {error.strerror or error}")
        sys.exit(FAILED)
