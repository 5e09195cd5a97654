"""Cache misses on PostgreSQL beside pgbench's one-row reads. It runs under the tests' with-servers."""

import os
import re
import statistics
import subprocess
from pathlib import Path

from harness import LOAD_CORE, ROOT, SERVER_CORE, Curto, report_rates, scratch, write_links

LINKS = 200_000


def psql(url: str, statement: str) -> str:
    return subprocess.check_output(["psql", "-XAtq", "-c", statement, url], text=True).strip()


def pgbench(url: str, *flags: str) -> str:
    program = max(Path("/usr/lib/postgresql").glob("*/bin/pgbench"))
    command = ["taskset", "-c", LOAD_CORE, str(program), *flags, url]
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)


def measure(url: str) -> None:
    # Sessions inherit the server's core, so PostgreSQL and curto share one, while pgbench has the other to itself.
    postmaster = Path(psql(url, "SHOW data_directory"), "postmaster.pid").read_text().split()[0]
    subprocess.run(["taskset", "-pc", SERVER_CORE, postmaster], check=True, stdout=subprocess.DEVNULL)
    pgbench(url, "--initialize", f"--scale={LINKS // 100_000}")
    with scratch() as folder:
        curto = Curto(folder, database=url)
        with curto.serving("--cache.size=1MB"):
            links_file = write_links(folder / "links", curto.create_links(LINKS))
            psql(url, "VACUUM ANALYZE")
            ours, theirs = [], []
            for _ in range(3):
                ours.append(curto.load(links=links_file, shape="uniform").rate)
                curto.wait_until_idle()
                output = pgbench(url, "-S", "-M", "prepared", "--client=16", "--time=4")
                theirs.append(float(re.findall(r"tps = ([\d.]+)", output)[0]))
    report_rates("Cache misses on PostgreSQL", statistics.median(ours), "pgbench", statistics.median(theirs))


def measure_hits(url: str, redis: str) -> None:
    psql(url, "CREATE DATABASE hits")
    with scratch() as folder, scratch() as other:
        nodes = [Curto(folder, database=f"{url.rpartition('/')[0]}/hits", redis=redis), Curto(other)]
        with nodes[0].serving(), nodes[1].serving():
            files = [write_links(node.data.parent / "links", node.create_links(20_000)) for node in nodes]
            rounds = [[node.load(links=file).rate for node, file in zip(nodes, files)] for _ in range(5)]
    clustered, alone = (statistics.median(rates) for rates in zip(*rounds))
    report_rates("Cache hits on PostgreSQL and Redis", clustered, "on SQLite", alone)


def run() -> None:
    subprocess.run([ROOT / "tests/e2e/support/servers/with-servers", "python3", __file__], check=True)


if __name__ == "__main__":
    measure_hits(os.environ["TEST_POSTGRES_URL"], os.environ["TEST_REDIS_URL"])
    measure(os.environ["TEST_POSTGRES_URL"])
