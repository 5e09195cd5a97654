"""Redirects beside nginx's static map, in turns on the same core."""

import itertools
import os
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import imports
from harness import LOAD_CORE, Curto, Load, Nginx, Server, report, report_rates, scratch, write_links

ROUNDS = 5
STEADY = {"rate": 40_000, "seconds": 4}


class Contest:
    def __init__(self, curto: Curto, links_file: Path, nginx: Nginx, warm: Path | None = None) -> None:
        """The file `warm` is kept in the system's page cache, which may drop what lies unused."""
        self.curto, self.links_file, self.nginx, self.warm = curto, links_file, nginx, warm
        self.clicks = 0

    def visit_curto(self, **options: object) -> Load:
        if self.warm:
            options["warm"] = self.warm
        load = self.curto.load(links=self.links_file, **options)
        self.clicks += 0 if options.get("shape") == "unknown" else load.answers
        self.curto.expect_clicks(self.clicks)
        return load

    def compare_rates(self, job: str, shape: str, nginx_shape: str = "", **options: object) -> None:
        self.curto.wait_until_idle()
        runs: dict[Server, list[Load]] = {self.curto: [], self.nginx: []}
        before = {server: server.cpu_seconds() for server in runs}
        for _ in range(ROUNDS):
            runs[self.curto].append(self.visit_curto(shape=shape, **options))
            runs[self.nginx].append(self.nginx.load(links=self.nginx.links_file, shape=nginx_shape or shape, **options))
        self.curto.wait_until_idle()
        ours, theirs = (statistics.median(load.rate for load in loads) for loads in runs.values())
        our_cpu, their_cpu = (
            sum(load.answers for load in loads) / (server.cpu_seconds() - before[server])
            for server, loads in runs.items()
        )
        report_rates(job, ours, "nginx", theirs, f"; {our_cpu / their_cpu:.2f}x by CPU time")

    def visit_busy_curto(self) -> Load:
        done = threading.Event()

        def ask_for_reports() -> None:
            os.sched_setaffinity(0, {int(LOAD_CORE)})
            while not done.wait(0.2):
                self.curto.call("GET", "/v1/stats")
                self.curto.call("GET", "/v1/links")

        with ThreadPoolExecutor() as pool:
            seconds = STEADY["seconds"] + 1
            creates = pool.submit(self.curto.load, shape="create", key=self.curto.key, rate=400, seconds=seconds)
            reports = pool.submit(ask_for_reports)
            # Starting a load takes the load's core for a moment.
            time.sleep(0.3)
            load = self.visit_curto(**STEADY)
            done.set()
            creates.result(), reports.result()
        return load

    def compare_latency(self) -> None:
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(self.visit_busy_curto())
            self.curto.wait_until_idle()
            theirs.append(self.nginx.load(links=self.nginx.links_file, **STEADY))
        our_p99, their_p99 = (statistics.median(load.p99_ms for load in loads) for loads in (ours, theirs))
        report(
            "p99 at 40,000 a second, with 400 creates a second and reports",
            f"{our_p99:.2f} ms (slowest {max(load.max_ms for load in ours):.1f} ms)",
            f"nginx {their_p99:.2f} ms (slowest {max(load.max_ms for load in theirs):.1f} ms)",
            f"{our_p99 / their_p99:.1f}x",
        )


def run(links: int, job: str) -> None:
    with scratch() as folder:
        curto = Curto(folder)
        with curto.serving():
            made = curto.create_links(links)
            nginx = Nginx(folder, made)
            contest = Contest(curto, write_links(folder / "links", made), nginx)
            with nginx.serving():
                if job == "popular":
                    contest.compare_rates(f"Redirects, {links:,} links, Zipf", "zipf")
                    contest.compare_rates("Redirects, one viral link", "one")
                    contest.compare_latency()
                elif job == "rough":
                    contest.compare_rates("A flood of unknown codes", "unknown", seconds=2)
                    contest.compare_rates("A new connection for each redirect", "zipf", reconnect=True, seconds=2)
                    contest.compare_rates("Redirects beside 10,000 idle connections", "zipf", silent=10_000, seconds=2)
                else:
                    contest.compare_rates(f"Redirects, {links:,} links, uniform", "uniform")
                    report(f"Peak memory, {links:,} links, cache of 256 MB", f"{curto.megabytes('VmHWM'):.0f} MB")


def misses(count: int) -> None:
    """On links that were imported, which is timed on the way. nginx cannot hold so many, and gets the first job's."""
    with scratch() as folder:
        curto = Curto(folder)
        with imports.growth(curto, count).open() as file, (folder / "links").open("w") as links:
            next(file)
            links.writelines(" ".join(row.split(",")[:2]) + "\n" for row in file)
        with (folder / "links").open() as links:
            nginx = Nginx(folder, [(code, url) for code, url in map(str.split, itertools.islice(links, 100_000))])
        with curto.serving(), nginx.serving():
            contest = Contest(curto, folder / "links", nginx, warm=curto.data / "links.db")
            contest.compare_rates(f"Redirects, {count:,} links, uniform, mostly misses", "uniform", "zipf")
            report(f"Peak memory, {count:,} links, cache of 256 MB", f"{curto.megabytes('VmHWM'):.0f} MB")


def endurance() -> None:
    """Five minutes at full speed. The statistics must keep up, and memory must stay flat."""
    with scratch() as folder:
        curto = Curto(folder)
        with curto.serving():
            links_file = write_links(folder / "links", curto.create_links(100_000))
            clicks, lags, megabytes = 0, [], []
            for _ in range(10):
                clicks += curto.load(links=links_file, seconds=30).answers
                ended = time.perf_counter()
                curto.expect_clicks(clicks)
                lags.append(time.perf_counter() - ended)
                megabytes.append(curto.megabytes())
            report(
                f"Five minutes at full speed, {clicks:,} clicks",
                f"all counted {lags[-1]:.1f} s after the end; {megabytes[-1]:.0f} MB",
                f"after the first minute: {lags[1]:.1f} s; {megabytes[1]:.0f} MB",
            )
