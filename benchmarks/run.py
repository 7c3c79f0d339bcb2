#!/usr/bin/env python3
"""Runs Tarn and its peers in turn on the lakes of make_lakes.py and make_forms.py, and prints a table.

Where a peer does the same work, their answers have to agree. For `formats` that is the first column's, and for `tpch` the number
of rows; `statements` only times the peer.

Needs, from conda-forge: duckdb-cli and duckdb-extension-httpfs of one version, pyarrow and polars.
"""

import argparse
import http.client
import json
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote_plus

from harness import TARN, Bench, Run, report, require
from survey import apis, formats, statements, tpch

LOANS = "SELECT count_if(loan_purpose = 1), count(*) FROM raw_data WHERE activity_year = 2018"
ONE_YEAR = f"{LOANS} AND partition_0 = '2018'"


def same(ours: str, theirs: str) -> bool:
    """Compares the last lines of two answers in CSV."""

    def equal(a: str, b: str) -> bool:
        try:
            return math.isclose(float(a), float(b))
        except ValueError:
            return a.strip('"') == b.strip('"')

    cells = [text.strip().splitlines()[-1].split(",") for text in (ours, theirs)]
    return len(cells[0]) == len(cells[1]) and all(map(equal, *cells))


def race(bench: Bench, work: str, sql: str, peers: dict[str, tuple[str, ...]]) -> None:
    others = {name: partial(bench.peer, *job) for name, job in peers.items()}
    runs = bench.in_turn({"Tarn": partial(bench.query_with_empty_cache, sql), **others})
    tarn = runs.pop("Tarn")
    for name, run in runs.items():
        require(same(tarn.output, run.output), f"{work}: Tarn says {tarn.output}, {name} {run.output}")
    report(work, tarn, runs)


def crawls(bench: Bench) -> None:
    for bucket, root, kind, files in (("deep", "events", "parquet", 210_240), ("flat", "exports", "csv", 200_000)):
        location = f"s3://{bucket}/{root}"
        with bench.s3(bucket):
            peers = {
                name: partial(bench.peer, "discover", name.lower(), location, kind) for name in ("DuckDB", "pyarrow")
            }
            runs = bench.in_turn({"Tarn": partial(bench.first_crawl, location + "/"), **peers})
            tarn = runs.pop("Tarn")
            plan = json.loads(tarn.output)
            names = [column["name"] for column in plan["tables"][0]["columns"] + plan["tables"][0]["partitionKeys"]]
            require(
                f"{plan['stats']['filesListed']} {names}" == runs["pyarrow"].output.strip() == f"{files} {names}",
                f"the crawl of {bucket}",
            )
            report(f"First crawl of `{bucket}`", tarn, runs)
            bench.s3_requests()
            again = bench.median(partial(bench.tarn, "crawl", location + "/"))
            report("Crawling it again, unchanged", again, note=f"{bench.s3_requests()['get']} objects read")


def mixed(bench: Bench) -> None:
    with bench.s3("mixed"):
        runs = bench.in_turn(
            {
                "Tarn": partial(bench.first_crawl, "s3://mixed/lake/"),
                "pyarrow": partial(bench.peer, "tables", "s3://mixed/lake"),
            }
        )
        tarn = runs.pop("Tarn")
        found = {table["name"]: table["partitionCount"] for table in json.loads(tarn.output)["tables"]}
        require(found == {f"table{n}": 50 for n in range(200)}, "the tables of mixed")
        report("First crawl of `mixed`", tarn, runs, "the peer is handed each root")


def scale(bench: Bench) -> None:
    for bucket, objects in (("tenth", 200_000), ("huge", 2_000_000)):
        with bench.s3(bucket):
            run = bench.first_crawl(f"s3://{bucket}/events/", TARN_JAVA_OPTS="-Xmx512m")
            require(
                json.loads(run.output)["tables"][0]["partitionCount"] == objects // 10, f"the partitions of {bucket}"
            )
            report(f"First crawl of {objects:,} objects, 512 MB heap", run, note="one run")
            report(
                "Crawling it again, 512 MB heap",
                bench.tarn("crawl", f"s3://{bucket}/events/", TARN_JAVA_OPTS="-Xmx512m"),
                note="one run",
            )


def loans(bench: Bench) -> None:
    root = f"{bench.lakes}/hmda10/raw_data"
    bench.first_crawl(root)
    for work, sql, folder in (
        ("One year of `hmda10` (2.4 GB), by partition", ONE_YEAR, f"{root}/2018"),
        ("Loan counts over all of `hmda10` (14.7 GB)", LOANS, root),
    ):
        race(bench, work, sql, {"Polars": ("loans", "polars", folder), "DuckDB": ("loans", "duckdb", folder)})
    report("`ANALYZE` of it", bench.query("ANALYZE raw_data"), note="one run")
    race(bench, "The same counts after `ANALYZE`", LOANS, {"Polars": ("loans", "polars", root)})


def on_s3(bench: Bench) -> None:
    with bench.s3("hmda"):
        bench.first_crawl("s3://hmda/raw_data/")
        year = "s3://hmda/raw_data/2018"
        race(
            bench,
            "One year of `hmda` (245 MB) on S3",
            ONE_YEAR,
            {"DuckDB": ("loans", "duckdb", year), "Polars": ("loans", "polars", year)},
        )
    with bench.s3("deep"):
        bench.first_crawl("s3://deep/events/")
        day = "SELECT count(*), sum(amount) FROM {} WHERE year = '2022' AND month = '06' AND day = '15'"
        files = "read_parquet('s3://deep/events/**', hive_partitioning=true, hive_types_autocast=false)"
        race(bench, "One day of `deep` on S3", day.format("events"), {"DuckDB": ("sql", day.format(files), "64")})


def wide(bench: Bench) -> None:
    sql = "SELECT sum({}) FROM {}"
    with bench.s3("wide"):
        bench.first_crawl("s3://wide/loans/")
        bench.s3_requests()
        peer = bench.median(
            partial(bench.peer, "sql", sql.format("code_7", "read_parquet('s3://wide/loans/**')"), "64")
        )
        their_bytes = bench.s3_requests()["bytes"] // bench.repeats
        require(same(bench.query(sql.format("code_7", "loans")).output, peer.output), "the sum over wide")
        our_bytes = bench.s3_requests()["bytes"]
        # Each statement takes another column, so that none finds its chunks in the cache.
        seconds = bench.statements(*(sql.format(f"code_{n}", "loans") for n in range(9, 48) if n % 8))
        report(
            "One column of `wide` on S3, in a running process",
            Run(statistics.median(seconds[10:]), 0, ""),
            {"DuckDB": peer},
            f"{our_bytes:,} bytes fetched, DuckDB {their_bytes:,}",
        )


def rows(bench: Bench) -> None:
    for kind, title in (("json", "JSON Lines"), ("csv", "Gzipped CSV")):
        folder = f"{bench.lakes}/rows/{kind}"
        columns = [column["name"] for column in json.loads(bench.first_crawl(folder).output)["tables"][0]["columns"]]
        for which, aggregate, names in (("few", "sum", ["loan_amount", "loan_purpose"]), ("all", "max", columns)):
            select = ", ".join(f"{aggregate}({name})" for name in names)
            race(
                bench,
                f"{title}, {which} columns",
                f'SELECT {select} FROM "{kind}"',
                {name: ("rows", name.lower(), folder, kind, aggregate, *names) for name in ("DuckDB", "Polars")},
            )


def start_up(bench: Bench) -> None:
    bench.first_crawl(str(Path(TARN).parent / "samples"))
    report("`tarn tables`", bench.median(partial(bench.tarn, "tables")))
    report("`tarn query` of a small table", bench.median(partial(bench.query, ONE_YEAR)))


def partitions(bench: Bench) -> None:
    declare = "CREATE EXTERNAL TABLE e (event_id bigint) PARTITIONED BY ({}) STORED AS PARQUET LOCATION '{}'"

    def repair() -> Run:
        bench.start_afresh()
        bench.query(declare.format("year string, month string, day string, hour string", "s3://deep/events/"))
        return bench.query("MSCK REPAIR TABLE e")

    with bench.s3("deep"):
        runs = bench.in_turn({"crawl": partial(bench.first_crawl, "s3://deep/events/"), "repair": repair})
        require(len(bench.query("SHOW PARTITIONS e").output.splitlines()) == 1 + 26_280, "the partitions of deep")
        report("`MSCK REPAIR TABLE` on `deep`", runs["repair"], {"Tarn's crawl": runs["crawl"]})
    bench.start_afresh()
    script = bench.scratch / "million.sql"
    batches = (
        "ALTER TABLE e ADD "
        + " ".join(f"PARTITION (a={a}, b={b})" for a in range(first, first + 5) for b in range(1000))
        for first in range(0, 1000, 5)
    )
    script.write_text(";\n".join([declare.format("a int, b int", bench.scratch / "none"), *batches]))
    bench.tarn("query", "--file", str(script))
    for work, statement in (
        ("Planning one partition of a million", "EXPLAIN SELECT * FROM e WHERE a = {} AND b = 7"),
        ("Adding one more", "ALTER TABLE e ADD PARTITION (a={}, b=1000)"),
    ):
        seconds = bench.statements(*(statement.format(a) for a in range(0, 1000, 25)))
        report(f"{work}, in a running process", Run(statistics.median(seconds[10:]), 0, ""))


def events(bench: Bench) -> None:
    """The server's catalog is crawled from `deep` without its last hours, whose events then arrive."""
    keys = (bench.lakes / "deep.keys").read_text().splitlines(keepends=True)
    late = [line.split("\t")[0] for line in keys[-8 * 120 :: 8]]
    earlier = Path(tempfile.mkdtemp(dir=bench.scratch))
    (earlier / "bodies").symlink_to(bench.lakes / "bodies")
    (earlier / "deep.keys").write_text("".join(keys[: -8 * 120]))
    config = bench.scratch / "events.yaml"
    config.write_text("crawlers: [{name: deep, targets: ['s3://deep/events/']}]")
    bench.start_afresh()
    with bench.s3("deep", root=earlier):
        bench.tarn("crawl", "--config", str(config), "--crawler", "deep")
    table = Path(bench.env["TARN_CATALOG"], "tables/default/events/table.json")
    with bench.s3("deep"), bench.serving(TARN, "serve", "--port", "0", "--config", str(config)) as address:
        server = http.client.HTTPConnection(address.removeprefix("http://"))

        def deliver(arrived: list[str], partitions_then: int) -> float:
            start = time.perf_counter()
            for key in arrived:
                event = {"Records": [{"s3": {"bucket": {"name": "deep"}, "object": {"key": quote_plus(key)}}}]}
                server.request("POST", "/events", json.dumps(event).encode(), {"Authorization": "Bearer t"})
                answer = server.getresponse()
                require(answer.status == 200, f"the webhook said {answer.read()!r}")
                answer.read()
            while (
                sum(segment["count"] for segment in json.loads(table.read_text())["segments"]["partitions"])
                < partitions_then
            ):
                require(time.perf_counter() - start < 120, "the events never reached the catalog")
                time.sleep(0.005)
            return time.perf_counter() - start

        bench.s3_requests()
        alone = [deliver([key], 26_280 - 120 + n) for n, key in enumerate(late[:20], 1)]
        report(
            "One event, until its partition is in the catalog",
            Run(statistics.median(alone), 0, ""),
            note=f"{bench.s3_requests()['list'] / 20:g} list requests each; the first after start-up {alone[0]:.2f} s",
        )
        report(
            "10,000 events over 100 folders",
            Run(deliver([key for key in late[20:] for _ in range(100)], 26_280), 0, ""),
            note="posted one by one; one run",
        )


def faults(bench: Bench) -> None:
    for bucket, root, sql in (
        ("hmda", "raw_data", ONE_YEAR),
        ("wide", "loans", "SELECT sum(code_7), count(lei) FROM loans"),
        ("deep", "events", 'SELECT count(*) FROM "events$partitions"'),
    ):
        answers = []
        for flags in ((), ("--throttle-rate", "0.1", "--cut-rate", "0.05")):
            with bench.s3(bucket, *flags):
                crawl, query = bench.first_crawl(f"s3://{bucket}/{root}/"), bench.query(sql)
                answers.append((json.loads(crawl.output)["tables"], query.output))
                injected = bench.s3_requests()["faults"]
        require(answers[0] == answers[1], f"{bucket} with faults")
        report(
            f"Crawl and query of `{bucket}`, throttled and cut",
            Run(crawl.seconds + query.seconds, 0, ""),
            note=f"{injected} faults, the same answers; one run",
        )


SETS: dict[str, Callable[[Bench], None]] = {
    job.__name__: job
    for job in (
        start_up,
        crawls,
        mixed,
        loans,
        on_s3,
        wide,
        rows,
        tpch,
        formats,
        statements,
        apis,
        partitions,
        events,
        scale,
        faults,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lakes", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"some of {', '.join(SETS)}; default: all")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.lakes.resolve(), Path(scratch), args.repeats)
        bench.tarn("--version")
        print("| Work | Tarn | Peak memory | Peers | Times as fast | Notes |\n|---|---|---|---|---|---|")
        for name in args.sets or SETS:
            SETS[name](bench)
