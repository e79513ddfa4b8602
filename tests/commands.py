"""Running `quoth` as its users do."""

import json
import os
import subprocess
import sys


def quoth(*arguments, status=0, cwd=None, **environment):
    done = subprocess.run(
        [sys.executable, "-m", "quoth", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def quoth_json(*arguments, **options):
    return json.loads(quoth(*arguments, "--json", **options).stdout)
