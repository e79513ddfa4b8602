"""Time every feature through Python, the command line and HTTP, at a usual size and at ten times that.

Prints a Markdown table. The exit status is 1 if a feature gave a wrong result, or if its time or memory
grew faster than its input. docs/speed.md has the method.
"""

import argparse
import sys
import time
import traceback
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from . import adding, asking, correcting, fitting, growth, keeping
from .measuring import Bench
from .trial import INTERFACES

FEATURES = [feature for part in (adding, asking, keeping, correcting, fitting) for feature in part.FEATURES]
_INTERFACES = dict(zip(("python", "command", "http"), INTERFACES, strict=True))


def _options():
    names = ", ".join(feature.name for feature in FEATURES)
    parser = argparse.ArgumentParser("python -m benchmarks.features", description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="FEATURE", help=f"Names or globs, of: {names}.")
    parser.add_argument("--through", action="append", choices=_INTERFACES, help="Only this interface.")
    parser.add_argument("--scale", type=int, default=1, help="Begin at so many times the usual size.")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for pattern in options.patterns:
        if not any(fnmatch(feature.name, pattern) for feature in FEATURES):
            parser.error(f"There is no feature {pattern}. Choose from {names}.")
    return options


def main():
    options, began, faults = _options(), time.perf_counter(), []
    interfaces = [_INTERFACES[name] for name in options.through or _INTERFACES]
    chosen = [each for each in FEATURES if any(fnmatch(each.name, p) for p in options.patterns or ["*"])]
    print(growth.heading(), flush=True)
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.seed, options.scale)
        for feature in chosen:
            try:
                for row in bench.rows(feature, interfaces):
                    if row.growths:
                        print(growth.line(row), flush=True)
                    faults += [excess for interface in interfaces for excess in row.excesses(interface)]
            except Exception as error:  # The other features are still worth measuring.
                traceback.print_exc()
                faults.append(f"{feature.name} failed: {error!r}")
    print(
        *faults, f"{len(chosen)} features in {time.perf_counter() - began:.0f} s", sep="\n", file=sys.stderr
    )
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
