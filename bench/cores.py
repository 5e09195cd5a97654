"""Whether two event loops slow each other down. Requests are pipelined, so that the load takes little of the two cores
and the time is curto's own, in which anything that the loops fight over would show."""

import os
import random
import socket
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from harness import LOAD_CORE, SERVER_CORE, Curto, report_rates, scratch

ROUNDS, SECONDS = 3, 2
REQUESTS_IN_A_BURST = 500


def make_burst(codes: list[str]) -> bytes:
    return "".join(
        f"GET /{code} HTTP/1.1\r\nHost: bench\r\nUser-Agent: Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0\r\n"
        f"X-Forwarded-For: 80.1.{random.randrange(256)}.{random.randrange(256)}\r\n\r\n"
        for code in random.choices(codes, k=REQUESTS_IN_A_BURST)).encode()


def visit(port: int, bursts: list[bytes]) -> int:
    redirects, end = 0, time.monotonic() + SECONDS
    with socket.create_connection(("127.0.0.1", port)) as connection:
        while time.monotonic() < end:
            connection.sendall(random.choice(bursts))
            answers = bytearray()
            while not answers.endswith(b"\r\n\r\n") or answers.count(b"HTTP/1.1 ") < REQUESTS_IN_A_BURST:
                answers += connection.recv(1 << 20)
            redirects += answers.count(b"HTTP/1.1 302 ")
    return redirects


def per_cpu_second(curto: Curto, cores: set[int], bursts: list[bytes]) -> float:
    for thread in os.listdir(f"/proc/{curto.process.pid}/task"):
        os.sched_setaffinity(int(thread), cores)
    before = curto.cpu_seconds()
    with ThreadPoolExecutor() as pool:
        redirects = sum(pool.map(visit, [curto.port] * 4, [bursts] * 4))
    curto.wait_until_idle()
    return redirects / (curto.cpu_seconds() - before)


def run() -> None:
    one, both = {int(SERVER_CORE)}, {int(SERVER_CORE), int(LOAD_CORE)}
    with scratch() as folder:
        curto = Curto(folder)
        with curto.serving("--threads=2"):
            codes = [code for code, _ in curto.create_links(10_000)]
            for job, visited in (("10,000 links", codes), ("one viral link", codes[:1])):
                bursts = [make_burst(visited) for _ in range(100)]
                rounds = [[per_cpu_second(curto, cores, bursts) for cores in (both, one)] for _ in range(ROUNDS)]
                apart, together = (statistics.median(rates) for rates in zip(*rounds))
                report_rates(f"Two loops on two cores, by CPU time, {job}", apart, "on one core", together)
