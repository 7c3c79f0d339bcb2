#!/usr/bin/env python3
"""Gives each case of cases.jsonl that has no answer yet the one from the Trino at the given address."""

import json
import re
import sys
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

HEADERS = {"X-Trino-User": "tarn", "X-Trino-Time-Zone": "UTC", "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME"}
QUOTED_OR_FRACTION = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])(\d+\.\d*|\.\d+)(?![\de])""")


def as_athena_reads(sql: str) -> str:
    return QUOTED_OR_FRACTION.sub(lambda found: found[0] + "e0" if found[1] else found[0], sql)


def ask(trino: str, sql: str) -> dict[str, Any]:
    request = Request(f"{trino}/v1/statement", as_athena_reads(sql).encode(), HEADERS)
    rows: list[Any] = []
    while True:
        with urlopen(request) as response:
            page = json.load(response)
        rows += page.get("data", [])
        if "error" in page:
            return {"error": page["error"]["errorName"]}
        if "nextUri" not in page:
            columns = page["columns"]
            return {"columns": [c["name"] for c in columns], "types": [c["type"] for c in columns], "rows": rows}
        request = Request(page["nextUri"], headers=HEADERS)


def main() -> None:
    file = Path(__file__).with_name("cases.jsonl")
    cases = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]
    answered = [case if "rows" in case or "error" in case else case | ask(sys.argv[1], case["sql"]) for case in cases]
    file.write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in answered), encoding="utf-8")


if __name__ == "__main__":
    main()
