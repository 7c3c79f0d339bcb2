#!/usr/bin/env python3
"""Adds to ROOT the lakes for comparing formats and statements with each other.

    small/, large/   the same 200,000 and 2 million orders (synthetic, seeded) as one table in each format and codec
    tpch/            TPC-H at scale 1, as Parquet

Needs, from conda-forge: duckdb-cli, pyarrow and fastavro. TPC-H comes from the generator that `mvn verify` has fetched.
"""

import argparse
import bz2
import gzip
import json
import lzma
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import fastavro
import pyarrow
from harness import HERE, tpch_jar
from make_lakes import draw, duckdb
from pyarrow import orc, parquet

SIZES = {"small": 200_000, "large": 2_000_000}
TYPES = {
    "id": "long",
    "placed": "timestamp",
    "customer": "string",
    "qty": "long",
    "price": "double",
    "kind": "string",
    "note": "string",
    "paid": "boolean",
}
AS_LINES = "(FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01')"


def orders(rows: int, seed: int) -> str:
    """Ordered by time, with a few customers who place most of the orders."""
    return (
        f"SELECT i AS id, TIMESTAMP '2024-01-01' + to_seconds(i * 31000000 // {rows}) AS placed, "
        f"'c' || (100000 // ({draw(f'c{seed}', 100000)} + 1)) AS customer, {draw(f'q{seed}', 50)} + 1 AS qty, "
        f"{draw(f'p{seed}', 100000)} / 100.0 AS price, ['web','shop','phone'][{draw(f'k{seed}', 3)} + 1] AS kind, "
        f"['leave at the door','ring twice, then wait','gift'][{draw(f'n{seed}', 3)} + 1] || ' ' || md5(i || '{seed}')[:8] AS note, "
        f"{draw(f'b{seed}', 2)} = 0 AS paid FROM range({rows}) t(i)"
    )


def hadoop_snappy(data: bytes) -> bytes:
    blocks = (data[start : start + 200_000] for start in range(0, len(data), 200_000))
    packed = ((len(block), pyarrow.compress(block, "snappy", asbytes=True)) for block in blocks)
    return b"".join(struct.pack(">II", size, len(body)) + body for size, body in packed)


CODECS: dict[str, Callable[[bytes], bytes]] = {
    "gz": lambda data: gzip.compress(data, 6),
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=1),
    "zst": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
    "lz4": lambda data: pyarrow.compress(data, "lz4", asbytes=True),
    "snappy": hadoop_snappy,
}


def forms(root: Path, rows: int, seed: int) -> None:
    def file(table: str, name: str) -> Path:
        (root / table).mkdir(parents=True, exist_ok=True)
        return root / table / name

    element = " || ".join(f"'<{name}>' || {name} || '</{name}>'" for name in TYPES)
    request = (
        'printf(\'10.0.%d.%d - %s [%s +0000] "GET /orders/%d HTTP/1.1" 200 %d "-" "%s"\', '
        "id % 200, qty, customer, strftime(placed, '%d/%b/%Y:%H:%M:%S'), id, qty, note)"
    )
    nested = "id, qty, {'customer': customer, 'at': placed} AS buyer, [{'kind': kind, 'price': price}, {'kind': note, 'price': 1.5}] AS items"
    csv, columnar, xml = file("csv", "a.csv"), file("parquet", "a.parquet"), file("xml", "a.xml")
    duckdb(f"""CREATE TABLE t AS {orders(rows, seed)};
        COPY t TO '{csv}'; COPY t TO '{columnar}';
        COPY t TO '{file("csv_quoted", "a.csv")}' (FORCE_QUOTE *);
        COPY (SELECT * REPLACE (note || '"' || chr(10) || '"' AS note) FROM t) TO '{file("csv_multiline", "a.csv")}';
        COPY (SELECT * REPLACE (replace(price::VARCHAR, '.', ',') AS price, strftime(placed, '%d.%m.%Y %H:%M:%S') AS placed) FROM t)
            TO '{file("csv_european", "a.csv")}' (DELIMITER ';');
        COPY t TO '{file("json", "a.json")}'; COPY t TO '{file("json_array", "a.json")}' (ARRAY true);
        COPY (SELECT {nested} FROM t) TO '{file("json_nested", "a.json")}';
        COPY (SELECT '<order>' || {element} || '</order>' FROM t) TO '{xml}' {AS_LINES};
        COPY (SELECT {request} FROM t) TO '{file("log", "access.log")}' {AS_LINES};""")
    xml.write_bytes(b"<orders>\n" + xml.read_bytes() + b"</orders>\n")
    text = csv.read_bytes()
    file("csv_utf16", "a.csv").write_bytes(text.decode().encode("utf-16"))
    for suffix, compress in CODECS.items():
        file(f"csv_{suffix}", f"a.csv.{suffix}").write_bytes(compress(text))
    with zipfile.ZipFile(file("csv_zip", "a.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(csv, "a.csv")
    header, *lines = text.splitlines(keepends=True)
    for start in range(0, rows, 200):
        file("csv_tiny_files", f"part-{start:07}.csv").write_bytes(header + b"".join(lines[start : start + 200]))
    table = parquet.read_table(columnar)
    orc.write_table(table, file("orc", "a.orc"), compression="zlib")
    avro(table, file("avro", "a.avro"))
    delta(columnar, file("delta/_delta_log", f"{0:020}.json"))


def avro(table: pyarrow.Table, target: Path) -> None:
    moment = {"type": "long", "logicalType": "local-timestamp-millis"}
    fields = [{"name": name, "type": moment if kind == "timestamp" else kind} for name, kind in TYPES.items()]
    records = (record for batch in table.to_batches(50_000) for record in batch.to_pylist())
    with target.open("wb") as out:
        fastavro.writer(out, {"type": "record", "name": "order", "fields": fields}, records, codec="deflate")


def delta(data: Path, log: Path) -> None:
    (log.parent.parent / data.name).hardlink_to(data)
    fields = [{"name": name, "type": kind, "nullable": True, "metadata": {}} for name, kind in TYPES.items()]
    schema = json.dumps({"type": "struct", "fields": fields})
    table = {"id": "orders", "format": {"provider": "parquet", "options": {}}, "schemaString": schema}
    added = {"path": data.name, "size": data.stat().st_size, "modificationTime": 0, "dataChange": True}
    actions = (
        {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
        {"metaData": {**table, "partitionColumns": [], "configuration": {}}},
        {"add": {**added, "partitionValues": {}}},
    )
    log.write_text("".join(json.dumps(action) + "\n" for action in actions))


def tpch(root: Path) -> None:
    with tempfile.TemporaryDirectory() as text:
        classes = f"{tpch_jar()}:{HERE.parent}/crawler-cli/target/lib/*"
        subprocess.run(["java", "-cp", classes, HERE / "Tpch.java", text], check=True)
        for source in Path(text).iterdir():
            (root / source.stem).mkdir(parents=True)
            money = "['BIGINT', 'DECIMAL(12,2)', 'DATE', 'VARCHAR']"
            rows = f"read_csv('{source}', delim='|', quote='', header=true, auto_type_candidates={money})"
            duckdb(f"COPY (FROM {rows}) TO '{root}/{source.stem}/a.parquet';")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for size, count in SIZES.items():
        forms(args.root / size, count, args.seed)
    tpch(args.root / "tpch")
