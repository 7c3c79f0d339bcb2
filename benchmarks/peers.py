#!/usr/bin/env python3
"""Runs one benchmark job on one peer, as a whole process, against $AWS_ENDPOINT_URL.

    peers.py discover duckdb|pyarrow|polars s3://deep/events parquet
    peers.py loans duckdb|polars FOLDER-OR-S3-URL [YEAR]
    peers.py tables s3://mixed/lake
    peers.py rows duckdb|polars FOLDER json|csv sum|max COLUMN...
    peers.py sql "SELECT ... FROM read_parquet('s3://...')" [THREADS]
    peers.py statements SQL...

`discover` finds a table's files, columns and partitions, given its root and format.
`tables` does so with pyarrow for each of the 200 tables of `mixed`, given each root and format.
`rows` sums columns of the JSON Lines or gzipped CSV files, or takes their greatest values.
`statements` runs several in one DuckDB, and prints the seconds and the number of rows of each.
`loans` is `SELECT count_if(loan_purpose = 1), count(*) ... WHERE activity_year = YEAR` on hmda's CSV files. Both peers are spared their slow
defaults: DuckDB is handed the schema, and gets 16 threads on S3.
Needs, from conda-forge: duckdb-cli and duckdb-extension-httpfs of one version, pyarrow, polars.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable

ENDPOINT = os.environ.get("AWS_ENDPOINT_URL", "http://127.0.0.1:9")
POLARS_S3 = {"aws_endpoint_url": ENDPOINT, "aws_allow_http": "true"}


def duckdb(sql: str, threads: str | None = None) -> None:
    setup = (
        "SET autoinstall_known_extensions=false; LOAD httpfs; CREATE SECRET (TYPE s3, KEY_ID 'a', SECRET 'b', "
        f"REGION 'us-east-1', ENDPOINT '{ENDPOINT.removeprefix('http://')}', URL_STYLE 'path', USE_SSL false);"
    )
    if threads:
        setup += f"SET threads={threads};"
    # conda-forge builds httpfs itself, so it carries no DuckDB signature.
    subprocess.run(["duckdb", "-unsigned", "-csv", "-c", setup + sql], check=True)


def statements(*script: str) -> None:
    text = ".timer on\n" + "".join(f"{sql};\n" for sql in script)
    shell = subprocess.run(["duckdb", "-bail", "-jsonlines"], input=text, text=True, capture_output=True, check=True)
    count = 0
    for line in shell.stdout.splitlines():
        if line.startswith("Run Time"):
            print(json.dumps({"seconds": float(line.split()[4]), "rows": count}))
        count = count + 1 if line.startswith("{") else 0


def discover(peer: str, root: str, kind: str) -> None:
    if peer == "duckdb":
        duckdb(f"DESCRIBE FROM read_{kind}('{root}/**', hive_partitioning=true)")
    elif peer == "pyarrow":
        from pyarrow import dataset, fs

        s3 = fs.S3FileSystem(endpoint_override=ENDPOINT, access_key="a", secret_key="b", region="us-east-1")
        found = dataset.dataset(root.removeprefix("s3://"), filesystem=s3, format=kind, partitioning="hive")
        print(len(found.files), found.schema.names)
    else:
        import polars

        scan = polars.scan_parquet if kind == "parquet" else polars.scan_csv
        print(scan(f"{root}/", storage_options=POLARS_S3).collect_schema())


def loans(peer: str, root: str, year: str = "2018") -> None:
    files, remote = f"{root}/**/*.csv", root.startswith("s3://")
    if peer == "duckdb":
        names = "activity_year lei state_code county_code loan_purpose loan_amount interest_rate application_id".split()
        names += [f"rest_{n}" for n in range(91)]
        columns = ", ".join(
            f"{n}: '{'BIGINT' if n in ('activity_year', 'loan_purpose') else 'VARCHAR'}'" for n in names
        )
        duckdb(
            f"SELECT count(*) FILTER (loan_purpose = 1) AS purchases, count(*) AS loans FROM read_csv('{files}', "
            f"auto_detect=false, header=true, columns={{{columns}}}) WHERE activity_year = {year}",
            "16" if remote else None,
        )
    else:
        import polars

        rows = polars.scan_csv(files, null_values="NA", storage_options=POLARS_S3 if remote else None)
        counts = rows.filter(polars.col("activity_year") == int(year)).select(
            (polars.col("loan_purpose") == 1).sum(), polars.len()
        )
        print(*counts.collect(engine="streaming").row(0), sep=",")


def tables(root: str) -> None:
    for table in range(200):
        discover("pyarrow", f"{root}/team{table % 10}/table{table}", ("csv", "json", "parquet")[table % 3])


def rows(peer: str, folder: str, kind: str, aggregate: str, *columns: str) -> None:
    if peer == "duckdb":
        select = ", ".join(f"{aggregate}({name})" for name in columns)
        duckdb(f"SELECT {select} FROM read_{kind}('{folder}/*')")
    else:
        import polars

        scan = (
            polars.scan_ndjson(f"{folder}/*")
            if kind == "json"
            else polars.scan_csv(f"{folder}/*", infer_schema_length=10_000)
        )
        wanted = polars.col(*columns).sum() if aggregate == "sum" else polars.col(*columns).max()
        print(*scan.select(wanted).collect(engine="streaming").select(columns).row(0), sep=",")


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {
        "discover": discover,
        "tables": tables,
        "loans": loans,
        "rows": rows,
        "sql": duckdb,
        "statements": statements,
    }
    jobs[sys.argv[1]](*sys.argv[2:])
