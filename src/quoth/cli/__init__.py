"""The command line: the only code that prints or exits."""

import io
import os
import sys

FAILED = 1
WRONG_USAGE = 2


def main() -> None:
    # Quoth keeps every core busy itself, and the hub client's hints are not for its users.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")

    from quoth.cli.app import app
    from quoth.cli.terminal import showing_progress, tell
    from quoth.errors import QuothError, UsageError

    try:
        with showing_progress():
            app(prog_name="quoth")
    except QuothError as error:
        tell(error)
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILED)
