"""Runs whole processes in turn, and takes their time, their peak memory and their answers."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARN = str(HERE.parent / "tarn")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str


class Bench:
    """The lakes, and a scratch folder for catalogs and caches."""

    def __init__(self, lakes: Path, scratch: Path, repeats: int) -> None:
        self.lakes, self.scratch, self.repeats = lakes, scratch, repeats
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "TARN_"))}
        self.env |= {
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": "a",
            "AWS_SECRET_ACCESS_KEY": "b",
            "AWS_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
            "TARN_ACCESS_KEY": "a",
            "TARN_SECRET_KEY": "b",
            "TARN_WEBHOOK_TOKEN": "t",
        }
        self.start_afresh()

    def start_afresh(self) -> None:
        """Gives later commands an empty catalog and an empty cache."""
        self.env["TARN_CATALOG"] = tempfile.mkdtemp(dir=self.scratch)
        self.env["TARN_CACHE"] = tempfile.mkdtemp(dir=self.scratch)

    def run(self, *command: str, **env: str) -> Run:
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, env={**self.env, **env}, cwd=self.scratch, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            out.seek(0)
            err.seek(0)
            if status != 0:
                sys.exit(f"{' '.join(command)[:200]} failed: {err.read()}")
            return Run(seconds, usage.ru_maxrss / 1024, out.read())

    def tarn(self, *args: str, **env: str) -> Run:
        return self.run(TARN, *args, **env)

    def first_crawl(self, location: str, **env: str) -> Run:
        """Reads local files beforehand, so that neither Tarn nor a peer waits for the disk."""
        self.start_afresh()
        if Path(location).is_dir():
            subprocess.run(
                ["find", location, "-type", "f", "-exec", "cat", "{}", "+"], stdout=subprocess.DEVNULL, check=True
            )
        return self.tarn("crawl", location, "--format", "json", **env)

    def query(self, sql: str) -> Run:
        return self.tarn("query", "--format", "csv", sql)

    def query_with_empty_cache(self, sql: str) -> Run:
        self.env["TARN_CACHE"] = tempfile.mkdtemp(dir=self.scratch)
        return self.query(sql)

    def statements(self, *statements: str) -> list[float]:
        """Seconds for each statement, within one process."""
        lines = self.tarn("query", "--format", "json", ";\n".join(statements)).output.splitlines()
        return [json.loads(line)["stats"]["elapsedMs"] / 1000 for line in lines]

    def peer(self, *args: str) -> Run:
        return self.run(sys.executable, str(HERE / "peers.py"), *args)

    def median(self, job: Callable[[], Run]) -> Run:
        return self.in_turn({"only": job})["only"]

    def in_turn(self, jobs: Mapping[str, Callable[[], Run]]) -> dict[str, Run]:
        """Alternates between the jobs, so that a machine that drifts favours none."""
        runs: dict[str, list[Run]] = {name: [] for name in jobs}
        for _ in range(self.repeats):
            for name, job in jobs.items():
                runs[name].append(job())
        return {
            name: Run(statistics.median(r.seconds for r in made), max(r.peak_mb for r in made), made[-1].output)
            for name, made in runs.items()
        }

    @contextmanager
    def serving(self, *command: str) -> Iterator[str]:
        """A server whose first line is its address."""
        with subprocess.Popen(
            command, env=self.env, cwd=self.scratch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout is not None
                yield server.stdout.readline().strip()
            finally:
                server.terminate()

    @contextmanager
    def s3(self, bucket: str, *flags: str, root: Path | None = None) -> Iterator[str]:
        with self.serving(
            sys.executable, str(HERE / "slow_s3.py"), str(root or self.lakes), "--bucket", bucket, *flags
        ) as endpoint:
            self.env["AWS_ENDPOINT_URL"] = endpoint
            yield endpoint

    def s3_requests(self) -> dict[str, int]:
        """Counted since the last call."""
        with urllib.request.urlopen(self.env["AWS_ENDPOINT_URL"] + "/_stats") as answer:
            counts: dict[str, int] = json.load(answer)
            return counts


def report(work: str, tarn: Run, peers: dict[str, Run] | None = None, note: str = "") -> None:
    """Prints one row of a Markdown table."""
    others = ", ".join(f"{name} {run.seconds:.2f} s" for name, run in (peers or {}).items())
    ratio = f"{min(run.seconds for run in peers.values()) / tarn.seconds:.2f}" if peers else ""
    memory = f"{tarn.peak_mb:,.0f} MB" if tarn.peak_mb else ""
    print(f"| {work} | {tarn.seconds:.2f} s | {memory} | {others} | {ratio} | {note} |", flush=True)


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"wrong answer: {what}")


def tpch_jar() -> Path:
    """TPC-H's generator and queries, which the tests depend on."""
    return max(Path.home().glob(".m2/repository/io/trino/tpch/tpch/*/*.jar"))
