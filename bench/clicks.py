"""What a click costs, and the statistics calls at 1,000,000 links and 100,000,000 clicks beside a hundredth of that."""

import functools
import json
import subprocess
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

from harness import BUILD, Curto, make_destination, median_seconds, report, scratch

SMALL, LARGE = 10_000, 1_000_000
CLICKS_FOR_A_LINK = 100
PROGRAMS = BUILD / "bench/analytics"


@dataclass
class Year:
    """An install whose links have a year of clicks."""

    curto: Curto
    clicks: int
    ordinary: str
    busiest: str
    raw_bytes: int
    raw_clicks: int


def seed(folder: Path, links: int) -> Year:
    curto = Curto(folder)
    with curto.serving():
        for _ in range(10):
            curto.call("POST", "/v1/links/bulk", {"items": [{"long_url": make_destination(), "tags": ["spring"]}] * 10})
            codes = [code for code, _ in curto.create_links(links // 10 - 10)]
    clicks = links * CLICKS_FOR_A_LINK
    seeded = json.loads(subprocess.check_output([str(PROGRAMS / "seed_clicks"), str(curto.data), str(clicks)]))
    # The seeder ranks the links by their codes.
    return Year(curto, clicks, sorted(codes)[len(codes) // 2], **seeded)


def calls(year: Year) -> dict[str, str]:
    def since(days: int) -> str:
        return f"from={datetime.now(timezone.utc) - timedelta(days):%Y-%m-%dT%H:%M:%SZ}"

    month = f"{since(30)}&tz=Europe/Berlin"
    return {
        "Workspace's statistics, all time": "/v1/stats",
        "Workspace's statistics, 24 hours by the minute": f"/v1/stats?{since(1)}&interval=minute",
        "Workspace's statistics, 30 days in a time zone": f"/v1/stats?{month}",
        "Workspace's statistics, 360 days in a time zone": f"/v1/stats?{since(360)}&tz=Europe/Berlin",
        "Busiest link's statistics, all time": f"/v1/links/{year.busiest}/stats",
        "Busiest link's statistics, 30 days in a time zone": f"/v1/links/{year.busiest}/stats?{month}",
        "Ordinary link's statistics, all time": f"/v1/links/{year.ordinary}/stats",
        "Ordinary link's statistics, 30 days in a time zone": f"/v1/links/{year.ordinary}/stats?{month}",
        "Top links of 30 days": f"/v1/stats/top?{since(30)}",
        "Totals of a tag with 100 links": "/v1/stats/totals?tag=spring",
        "List with clicks, newest first": "/v1/links",
        "List with clicks, most clicked first": "/v1/links?sort=clicks",
    }


def time_calls(year: Year) -> dict[str, float]:
    # With no worker, the runs stay as many as a running server has.
    with year.curto.serving("--roles=api"):
        stats = year.curto.call("GET", "/v1/stats")
        if stats["clicks"] + stats["bots"] != year.clicks:
            raise RuntimeError(f"the statistics have {stats['clicks'] + stats['bots']} of {year.clicks} clicks")
        for path in calls(year).values():
            year.curto.call("GET", path)
        return {
            job: median_seconds(functools.partial(year.curto.request, "GET", path), 31) * 1000
            for job, path in calls(year).items()
        }


def compare(small: Year, large: Year) -> None:
    beside = time_calls(small)
    for job, millis in time_calls(large).items():
        baseline = f"{beside[job]:.1f} ms at a hundredth"
        report(f"{job}, {large.clicks:,} clicks", f"{millis:.1f} ms", baseline, f"{millis / beside[job]:.1f}x")
    report("Disk for a raw click", f"{large.raw_bytes / large.raw_clicks:.1f} bytes")
    whole = (large.curto.data / "statistics.db").stat().st_size
    report("Disk for a click of the year, with every rollup", f"{whole / large.clicks:.1f} bytes")


def statistics() -> None:
    with scratch() as folder:
        compare(seed(folder / "small", SMALL), seed(folder / "large", LARGE))


def cost() -> None:
    for links, shape in (100_000, "zipf"), (1_000_000, "uniform"):
        with scratch() as folder:
            command = [str(PROGRAMS / "click_cost"), str(folder), str(links), shape, "20"]
            figure = subprocess.check_output(command, text=True)
        report(f"CPU for a click, all merges included, {links:,} links, {shape}", figure.strip())
