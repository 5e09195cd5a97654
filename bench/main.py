"""Prints the figures of docs/performance.md, each beside its baseline."""

import argparse
from collections.abc import Callable

import blocklists
import clicks
import cores
import creates
import export
import features
import growth
import imports
import postgres
import redirects
import scans
import soak
import traces
from harness import report

JOBS: dict[str, Callable[[], None]] = {
    "redirects": lambda: redirects.run(100_000, "popular"),
    "rough": lambda: redirects.run(100_000, "rough"),
    "uniform": lambda: redirects.run(1_000_000, "uniform"),
    "misses": lambda: redirects.misses(10_000_000),
    "cores": cores.run,
    "endurance": redirects.endurance,
    "soak": soak.run,
    "creates": creates.run,
    "import": imports.run,
    "import-live": imports.beside_redirects,
    "blocklists": blocklists.run,
    "postgres": postgres.run,
    "features": features.run,
    "growth": growth.run,
    "export": export.run,
    "scans": scans.run,
    "traces": traces.run,
    "clicks": clicks.cost,
    "statistics": clicks.statistics,
}


def main() -> None:
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"some of {', '.join(JOBS)}; by default all")
    chosen: list[str] = parser.parse_args().jobs or list(JOBS)
    if unknown := [job for job in chosen if job not in JOBS]:
        parser.error(f"there is no job {unknown[0]}")
    report("Job", "curto", "Beside", "Ratio")
    report("---", "---", "---", "---")
    for job in chosen:
        JOBS[job]()


if __name__ == "__main__":
    main()
