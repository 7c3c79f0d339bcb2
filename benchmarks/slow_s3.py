#!/usr/bin/env python3
"""A read-only S3 endpoint on loopback with S3's delays, request counters and optional faults.

For timing and fault runs only: a real server on the same two cores would be what gets measured.
Each folder under ROOT is a bucket. So is each NAME.keys file, whose lines are `key<TAB>file`
(file relative to ROOT), which lets many keys share a few bodies. Keys are fixed at start; a file that
is rewritten gets a new ETag when next read. Signatures are not checked.

    GET /_stats   counters since the last call of /_stats, as JSON
"""

import argparse
import asyncio
import json
import os
import random
import sys
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote
from xml.sax.saxutils import escape

LAST_CHAR = "\U0010ffff"
CHUNK = 1 << 20


class Bucket:
    def __init__(self, files: dict[str, str]) -> None:
        self.files = files
        self.tokens: dict[str, int] = {}
        self.keys = sorted(files)  # code point order is UTF-8 byte order
        self.stat = {f: os.stat(f) for f in set(files.values())}
        self.render()

    def render(self) -> None:
        self.entries = {url: [self.entry(k, quote if url else escape) for k in self.keys] for url in (False, True)}

    def notice_change(self, key: str) -> None:
        file = self.files[key]
        old, self.stat[file] = self.stat[file], os.stat(file)
        if (old.st_size, old.st_mtime_ns) != (self.stat[file].st_size, self.stat[file].st_mtime_ns):
            self.render()

    def etag(self, key: str) -> str:
        stat = self.stat[self.files[key]]
        return f'"{zlib.crc32(key.encode()):08x}{stat.st_size:08x}{stat.st_mtime_ns:016x}"'

    def entry(self, key: str, encode: Callable[[str], str]) -> str:
        return (
            f"<Contents><Key>{encode(key)}</Key><LastModified>2024-05-01T00:00:00.000Z</LastModified>"
            f"<ETag>{self.etag(key)}</ETag><Size>{self.stat[self.files[key]].st_size}</Size>"
            "<StorageClass>STANDARD</StorageClass></Contents>"
        )

    def list_page(self, name: str, query: dict[str, str]) -> tuple[bytes, int]:
        prefix, delimiter = query.get("prefix", ""), query.get("delimiter", "")
        limit = min(int(query.get("max-keys", 1000)), 1000)
        url_encoded = query.get("encoding-type") == "url"
        encode: Callable[[str], str] = quote if url_encoded else escape
        keys, entries = self.keys, self.entries[url_encoded]
        end = bisect_left(keys, prefix + LAST_CHAR)
        at = max(bisect_left(keys, prefix), bisect_right(keys, query.get("start-after", "")))
        if "continuation-token" in query:
            at = self.tokens[query["continuation-token"]]
        contents: list[str] = []
        folders: list[str] = []
        if not delimiter:
            contents = entries[at : min(end, at + limit)]
            at += len(contents)
        while delimiter and at < end and len(contents) + len(folders) < limit:
            cut = keys[at].find(delimiter, len(prefix))
            if cut < 0:
                contents.append(entries[at])
                at += 1
            else:
                folder = keys[at][: cut + len(delimiter)]
                folders.append(f"<CommonPrefixes><Prefix>{encode(folder)}</Prefix></CommonPrefixes>")
                at = bisect_left(keys, folder + LAST_CHAR)
        count, token = len(contents) + len(folders), os.urandom(12).hex() + "+/="
        self.tokens[token] = at
        body = (
            '<?xml version="1.0" encoding="UTF-8"?><ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">'
            f"<Name>{name}</Name><Prefix>{encode(prefix)}</Prefix><KeyCount>{count}</KeyCount><MaxKeys>{limit}</MaxKeys>"
            + ("<EncodingType>url</EncodingType>" if url_encoded else "")
            + (f"<NextContinuationToken>{token}</NextContinuationToken>" if at < end else "")
            + f"<IsTruncated>{str(at < end).lower()}</IsTruncated>{''.join(contents)}{''.join(folders)}</ListBucketResult>"
        )
        return body.encode(), count


class Server:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.buckets: dict[str, Bucket] = {}
        self.stats: Counter[str] = Counter()
        self.random = random.Random(1)
        for path in args.root.iterdir():
            name = path.name.removesuffix(".keys")
            if args.bucket and name not in args.bucket:
                continue
            if path.is_dir():
                self.buckets[name] = Bucket(
                    {f.relative_to(path).as_posix(): str(f) for f in path.rglob("*") if f.is_file()}
                )
            elif path.suffix == ".keys":
                rows = (line.split("\t") for line in path.read_text().splitlines())
                self.buckets[name] = Bucket({key: f"{args.root}/{file}" for key, file in rows})

    async def connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                request, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").rstrip().split("\r\n")
                headers = {k.lower(): v.strip() for k, _, v in (line.partition(":") for line in lines)}
                await reader.readexactly(int(headers.get("content-length", 0)))
                method, target, _ = request.split(" ")
                await self.answer(method, target, headers, writer)
                await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def answer(self, method: str, target: str, headers: dict[str, str], writer: asyncio.StreamWriter) -> None:
        def reply(status: str, body: bytes = b"", extra: str = "", length: int | None = None) -> None:
            head = f"HTTP/1.1 {status}\r\nContent-Length: {len(body) if length is None else length}\r\n{extra}\r\n"
            writer.write(head.encode() + (b"" if method == "HEAD" else body))

        def refuse(status: str, code: str) -> None:
            reply(status, f"<Error><Code>{code}</Code><Message>{code}</Message></Error>".encode())

        path, _, raw_query = target.partition("?")
        if path == "/_stats":
            stats, self.stats = self.stats, Counter()
            return reply(
                "200 OK", json.dumps({k: stats[k] for k in ("list", "get", "head", "bytes", "faults")}).encode()
            )
        name, _, key = unquote(path[1:]).partition("/")
        await asyncio.sleep(self.args.first_byte_ms / 1e3)
        if self.random.random() < self.args.throttle_rate:
            self.stats["faults"] += 1
            return refuse("503 Slow Down", "SlowDown")
        if method not in ("GET", "HEAD"):
            return refuse("403 Forbidden", "AccessDenied")
        bucket = self.buckets.get(name)
        if bucket is None:
            return refuse("404 Not Found", "NoSuchBucket")
        if not key and method == "HEAD":
            return reply("200 OK", extra="x-amz-bucket-region: us-east-1\r\n")
        if not key:
            body, count = bucket.list_page(name, dict(parse_qsl(raw_query)))
            self.stats["list"] += 1
            await asyncio.sleep(count * self.args.list_us_per_key / 1e6)
            cut = self.random.random() < self.args.cut_rate
            reply("200 OK", body[: len(body) // 2] if cut else body, "Content-Type: application/xml\r\n", len(body))
            return self.hang_up() if cut else None

        self.stats[method.lower()] += 1
        if key not in bucket.files:
            return refuse("404 Not Found", "NoSuchKey")
        bucket.notice_change(key)
        etag, size = bucket.etag(key), bucket.stat[bucket.files[key]].st_size
        if headers.get("if-match", etag).strip('"') != etag.strip('"'):
            return refuse("412 Precondition Failed", "PreconditionFailed")
        status, start, stop = "200 OK", 0, size
        extra = f"ETag: {etag}\r\nLast-Modified: Wed, 01 May 2024 00:00:00 GMT\r\nAccept-Ranges: bytes\r\n"
        if "range" in headers:
            low, _, high = headers["range"].removeprefix("bytes=").partition("-")
            start, stop = (int(low), min(size, int(high or size) + 1)) if low else (max(0, size - int(high)), size)
            if start >= size:
                return refuse("416 Range Not Satisfiable", "InvalidRange")
            status, extra = "206 Partial Content", f"{extra}Content-Range: bytes {start}-{stop - 1}/{size}\r\n"
        reply(status, extra=extra, length=stop - start)
        if method == "GET":
            await self.send(bucket.files[key], start, stop, writer)

    async def send(self, file: str, start: int, stop: int, writer: asyncio.StreamWriter) -> None:
        cut = self.random.random() < self.args.cut_rate
        left = (stop - start) // 2 if cut else stop - start
        with open(file, "rb") as source:
            source.seek(start)
            while left > 0 and (chunk := source.read(min(left, CHUNK))):
                if len(chunk) > 1 << 16:
                    await asyncio.sleep(len(chunk) / (self.args.mb_per_s * 1e6))
                writer.write(chunk)
                await writer.drain()
                left -= len(chunk)
                self.stats["bytes"] += len(chunk)
        if cut:
            self.hang_up()

    def hang_up(self) -> None:
        self.stats["faults"] += 1
        raise ConnectionError


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--bucket", action="append", help="serve only this bucket (repeatable)")
    parser.add_argument("--port", type=int, default=0, help="0 picks a free one; the endpoint is printed when ready")
    parser.add_argument("--first-byte-ms", type=float, default=20)
    parser.add_argument("--list-us-per-key", type=float, default=60, help="a full page then takes 80 ms")
    parser.add_argument("--mb-per-s", type=float, default=90, help="per connection")
    parser.add_argument("--throttle-rate", type=float, default=0, help="share of requests answered 503 SlowDown")
    parser.add_argument("--cut-rate", type=float, default=0, help="share of bodies cut off halfway")
    args = parser.parse_args()
    server = await asyncio.start_server(Server(args).connection, "127.0.0.1", args.port, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except KeyboardInterrupt:
        sys.exit(130)
