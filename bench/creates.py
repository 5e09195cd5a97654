"""Durable creates beside SQLite alone, which inserts into the same table with the same indexes."""

import contextlib
import os
import random
import sqlite3
import statistics
import string
import time
from pathlib import Path

from harness import SERVER_CORE, Curto, make_destination, report_rates, scratch

ROUNDS, SECONDS = 3, 5
ROWS_IN_A_COMMIT = 64
INSERT = """
    INSERT INTO links (domain_id, id, workspace_id, created_at, reuse_hash, redirect_type, forward_query, is_alias,
                       is_current, is_renamed, status, folded, code, destination, title, tags, forward_path,
                       password_hash, rules)
    VALUES (0, ?, 1, ?, ?, 302, 1, 0, 1, 0, 'active', ?, ?, ?, '', '', 0, '', '')"""


def sqlite_alone(file: Path, count: int) -> float:
    codes = ["".join(random.choices(string.ascii_letters + string.digits, k=7)) for _ in range(count)]
    now = int(time.time() * 1000)
    rows = [(i, now + i, random.getrandbits(63), code.lower(), code, make_destination())
            for i, code in enumerate(codes)]
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {int(SERVER_CORE)})
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript("PRAGMA synchronous = FULL; PRAGMA cache_size = -8192; PRAGMA wal_autocheckpoint = 8000")
        start = time.perf_counter()
        for first in range(0, count, ROWS_IN_A_COMMIT):
            with database:
                database.executemany(INSERT, rows[first:first + ROWS_IN_A_COMMIT])
        seconds = time.perf_counter() - start
    os.sched_setaffinity(0, cores)
    return count / seconds


def one_round() -> tuple[float, float]:
    with scratch() as folder, scratch() as other:
        curto = Curto(folder)
        with curto.serving():
            ours = curto.load(shape="create", key=curto.key, connections=64, seconds=SECONDS)
        return ours.rate, sqlite_alone(Curto(other).data / "links.db", ours.answers)


def run() -> None:
    ours, theirs = (statistics.median(rates) for rates in zip(*(one_round() for _ in range(ROUNDS))))
    report_rates("Durable creates, 64 connections", ours, "SQLite alone", theirs)
