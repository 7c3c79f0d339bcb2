#!/usr/bin/env python3
"""Writes the benchmark lakes (synthetic, seeded) into the new folder ROOT, in the layout that slow_s3.py serves.

    deep.keys    210,240 Parquet objects in 26,280 year=/month=/day=/hour= partitions
    flat.keys    200,000 gzipped CSV objects with random names in one folder
    mixed.keys   200 tables (CSV, JSON Lines, Parquet) of 50 dt= partitions, 5 files each
    hmda/        mortgage-style CSV, 99 columns, raw_data/2018 ... raw_data/2023, about 1.5 GB
    hmda10/      the same files linked ten times each: 14.7 GB, 2.4 GB a year, no extra disk
    wide/        the same rows as Parquet, loans/year=2018 ..., 8 files a year
    rows/        loans as 1.3 GB of JSON Lines in json/, and as 1.2 GB of CSV, gzipped, in csv/
    tenth.keys, huge.keys   200,000 and 2 million objects, ten to a partition
    taxi/        one month of cab trips as one 18-column CSV, about 48 MB

Needs the `duckdb` shell on PATH (conda-forge: duckdb-cli).
"""

import argparse
import random
import subprocess
from datetime import datetime, timedelta
from pathlib import Path

YEARS = range(2018, 2024)


def duckdb(sql: str) -> None:
    subprocess.run(["duckdb", "-bail"], input=f"SET autoinstall_known_extensions=false; {sql}", text=True, check=True)


def draw(salt: object, below: int) -> str:
    return f"(hash(i || ':{salt}') % {below})::BIGINT"


def events(rows: int, extra: str = "") -> str:
    return (
        f"SELECT i AS event_id, 'user' || {draw('u', 5000)} AS user_name, {draw('a', 100000)} / 100.0 AS amount, "
        f"['view','click','buy'][{draw('k', 3)} + 1] AS kind {extra} FROM range({rows}) t(i)"
    )


def key_lakes(root: Path, seed: int) -> None:
    bodies = root / "bodies"
    bodies.mkdir(exist_ok=True)
    duckdb(f"COPY ({events(2000)}) TO '{bodies}/events.parquet'; COPY ({events(500)}) TO '{bodies}/events.csv.gz';")
    names = random.Random(seed)
    hours = (datetime(2021, 1, 1) + timedelta(hours=h) for h in range(26_280))
    (root / "deep.keys").write_text(
        "".join(
            f"events/{hour:year=%Y/month=%m/day=%d/hour=%H}/part-{n:05}-{names.getrandbits(64):016x}.parquet\tbodies/events.parquet\n"
            for hour in hours
            for n in range(8)
        )
    )
    (root / "flat.keys").write_text(
        "".join(f"exports/{names.getrandbits(128):032x}.csv.gz\tbodies/events.csv.gz\n" for _ in range(200_000))
    )
    copies, keys = [], []
    for table in range(200):
        body = f"t{table}.{('csv', 'json', 'parquet')[table % 3]}"
        columns = ", ".join(f"{draw(c, 1000)} AS m{table}_{c}" for c in range(8))
        copies.append(
            f"COPY (SELECT i AS id, 'row' || i AS label{table}, {columns} FROM range(300) t(i)) TO '{bodies}/{body}';"
        )
        keys += [
            f"lake/team{table % 10}/table{table}/dt={datetime(2024, 1, 1) + timedelta(day):%Y-%m-%d}/{n}-{body}\tbodies/{body}\n"
            for day in range(50)
            for n in range(5)
        ]
    duckdb("".join(copies))
    (root / "mixed.keys").write_text("".join(keys))


def loans(year: int, first: int, rows: int) -> str:
    codes = ", ".join(
        f"CASE WHEN {draw(c, 10)} < 3 THEN NULL ELSE {draw(f'v{c}', 9)} + 1 END AS code_{c}"
        if c % 8
        else f"['Not Applicable','Single Family (1-4 Units)','Joint','Conventional:First Lien'][{draw(c, 4)} + 1] AS text_{c}"
        for c in range(91)
    )
    return (
        f"SELECT {year} AS activity_year, upper(md5({draw('lei', 4000)}::VARCHAR))[:20] AS lei, "
        f"['AL','CA','NY','TX','WA'][{draw('st', 5)} + 1] AS state_code, "
        f"CASE WHEN {draw('na', 50)} = 0 THEN 'NA' ELSE lpad(({draw('co', 55000)} + 1001)::VARCHAR, 5, '0') END AS county_code, "
        f"[1,1,1,2,31,31,32,4,5][{draw('lp', 9)} + 1] AS loan_purpose, {draw('am', 90)} * 10000 + 5000 AS loan_amount, "
        f"CASE WHEN {draw('ir', 4)} = 0 THEN 'NA' ELSE ({draw('r', 6000)} / 1000.0 + 2)::DECIMAL(5,3)::VARCHAR END AS interest_rate, "
        f"i AS application_id, {codes} FROM range({first}, {first + rows}) t(i)"
    )


def loan_lakes(root: Path, seed: int) -> None:
    rows = 75_000
    for year in YEARS:
        csv, parquet = root / f"hmda/raw_data/{year}", root / f"wide/loans/year={year}"
        tenfold = root / f"hmda10/raw_data/{year}"
        for folder in (csv, parquet, tenfold):
            folder.mkdir(parents=True)
        for part in range(8):
            first = seed * 10**9 + ((year - YEARS[0]) * 8 + part) * rows
            duckdb(
                f"CREATE TABLE t AS {loans(year, first, rows)}; COPY t TO '{csv}/part{part}.csv'; COPY t TO '{parquet}/part{part}.parquet';"
            )
            for copy in range(10):
                (tenfold / f"part{part}-{copy}.csv").hardlink_to(csv / f"part{part}.csv")


def scale_lakes(root: Path) -> None:
    for name, partitions in (("tenth", 20_000), ("huge", 200_000)):
        with (root / f"{name}.keys").open("w") as keys:
            for n in range(partitions):
                hour = datetime(2000, 1, 1) + timedelta(hours=n)
                folder = f"events/{hour:year=%Y/month=%m/day=%d/hour=%H}"
                keys.writelines(
                    f"{folder}/part-{part:05}-{n * 2654435761:016x}.parquet\tbodies/events.parquet\n"
                    for part in range(10)
                )


def row_lakes(root: Path, seed: int) -> None:
    rows = 100_000
    for kind, files, suffix in (("json", 8, "json"), ("csv", 30, "csv.gz")):
        (root / "rows" / kind).mkdir(parents=True)
        for part in range(files):
            query = (
                f"SELECT * EXCLUDE (county_code, interest_rate) FROM ({loans(2018, seed * 10**9 + part * rows, rows)})"
            )
            duckdb(f"COPY ({query}) TO '{root}/rows/{kind}/part{part}.{suffix}';")


def taxi(root: Path) -> None:
    folder = root / "taxi/blogdata"
    folder.mkdir(parents=True, exist_ok=True)
    duckdb(f"""COPY (SELECT CASE WHEN {draw("n", 11)} > 0 THEN {draw("v", 2)} + 1 END AS VendorID,
        TIMESTAMP '2020-06-01' + to_seconds(i * 2592000 // 549760) AS tpep_pickup_datetime,
        tpep_pickup_datetime + to_seconds({draw("d", 2400)}) AS tpep_dropoff_datetime, {draw("p", 4)} + 1 AS passenger_count,
        {draw("t", 1500)} / 100.0 AS trip_distance, 1 AS RatecodeID, 'N' AS store_and_fwd_flag,
        {draw("pu", 265)} + 1 AS PULocationID, {draw("do", 265)} + 1 AS DOLocationID, {draw("pt", 2)} + 1 AS payment_type,
        {draw("f", 80)} / 2.0 + 2.5 AS fare_amount, {draw("e", 2)} AS extra, 0.5 AS mta_tax, {draw("tip", 6)} AS tip_amount,
        0 AS tolls_amount, 0.3 AS improvement_surcharge, round(fare_amount + extra + tip_amount + 3.3, 2) AS total_amount,
        2.5 AS congestion_surcharge FROM range(549760) t(i)) TO '{folder}/yellow_tripdata_2020-06.csv';""")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.root.mkdir(parents=True)
    key_lakes(args.root, args.seed)
    taxi(args.root)
    loan_lakes(args.root, args.seed)
    row_lakes(args.root, args.seed)
    scale_lakes(args.root)
