"""Measures `explain` on a gigabyte of each kind of file, made by repeating a real one.

Usage: measure_traces.py WARPGAUGE
It prints a table, and exits 1 on a miss.
"""

import gzip
import itertools
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from measure_scaling import cost

TESTS = Path(__file__).parents[1]
BYTES = 10**9
MOST_SECONDS, MOST_MB, MOST_REFUSAL_SECONDS = 30, 500, 3
# Each copy comes this much later, and its ids are this much higher.
PERIOD_NS, IDS = 20_000_000, 10_000


def unpacked(name):
    return gzip.decompress((TESTS / f"{name}.gz").read_bytes())


def write_repeated(path, head, piece, tail=""):
    """Returns how often."""
    with path.open("w") as file:
        file.write(head)
        for copy in itertools.count():
            if file.tell() >= BYTES:
                file.write(tail)
                return copy
            file.write(piece(copy))


def sqlite_export(path):
    path.write_bytes(unpacked("timeline/traces/h100/reports.sqlite"))
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("PRAGMA journal_mode = OFF")
    database.execute("PRAGMA synchronous = OFF")
    statements = []
    for kind in ("KERNEL", "MEMCPY", "MEMSET", "RUNTIME"):
        table = f"CUPTI_ACTIVITY_KIND_{kind}"
        # What comes before the GPU's first activity happens once.
        first = "SELECT min(start) - 1e5 FROM CUPTI_ACTIVITY_KIND_MEMSET"
        database.execute(
            f"CREATE TEMP TABLE {kind} AS SELECT * FROM {table} WHERE start > ({first})"
        )
        steps = {"start": PERIOD_NS, "end": PERIOD_NS, "correlationId": IDS}
        columns = ", ".join(
            f"{name} + :copy * {steps[name]}" if name in steps else name
            for _, name, *_ in database.execute(f"PRAGMA table_info({table})")
        )
        statements.append(f"INSERT INTO {table} SELECT {columns} FROM {kind}")
    for copy in itertools.count(1):
        if path.stat().st_size >= BYTES:
            return copy
        for statement in statements:
            database.execute(statement, {"copy": copy})


def nsys_csv(path):
    lines = unpacked("timeline/traces/h100/reports-cuda_gpu_trace.csv").decode().splitlines(True)
    rows = [line.split(",", 1) for line in lines if line[0].isdigit()]
    return write_repeated(
        path,
        next(line for line in lines if line.startswith("Start")),
        lambda copy: "".join(f"{int(start) + copy * PERIOD_NS},{rest}" for start, rest in rows),
    )


def pytorch_trace(path):
    trace = json.loads(unpacked("timeline/traces/h100/llama-decode.json"))
    text = "".join(json.dumps(event) + ",\n" for event in trace["traceEvents"])
    pieces = re.split(r'(?<="ts": )(\d+)|(?<="correlation": )(\d+)', text)
    parts = list(zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False))

    def piece(copy):
        moved = (
            f"{before}{int(time) + copy * 10**6 if time else int(number) + copy * 10**5}"
            for before, time, number in parts
        )
        return "".join(moved) + pieces[-1]

    return write_repeated(path, '{"traceEvents": [', piece, "{}]}")


def gzipped_pytorch_trace(path):
    copies = pytorch_trace(path)
    subprocess.run(["gzip", "-1", path], check=True)
    path.with_suffix(".gz").rename(path)
    return copies


def ncu_page(name, header_lines):
    def make(path):
        lines = unpacked(name).decode().splitlines(True)
        lines = [line for line in lines if not line.startswith("==")]
        body = "".join(lines[header_lines:])
        return write_repeated(path, "".join(lines[:header_lines]), lambda _: body)

    return make


def ncu_with_one_metric(path):
    head = '"ID","Process ID","Kernel Name","Metric Name","Metric Unit","Metric Value"\n'
    kernel = "void scale<float, 4>(float *, const float *, int)"
    row = f'"{{}}","7","{kernel}","gpu__time_duration.sum","us","51.20"\n'
    return write_repeated(
        path, head, lambda copy: "".join(row.format(copy * 1000 + i) for i in range(1000))
    )


KINDS = {
    "Nsight Systems, SQLite": sqlite_export,
    "Nsight Systems, `cuda_gpu_trace`": nsys_csv,
    "PyTorch": pytorch_trace,
    "PyTorch, gzipped": gzipped_pytorch_trace,
    "Nsight Compute, raw page": ncu_page("explain/captures/kinds-raw.csv", 2),
    "Nsight Compute, details page": ncu_page("explain/captures/kinds-details.csv", 1),
    "Nsight Compute, the short list": ncu_page("timeline/traces/h100/projected.csv", 2),
    "Nsight Compute, one metric": ncu_with_one_metric,
}


def main():
    print("| 1 GB of | Launches | Seconds | Memory, MB |\n|---|---|---|---|")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input"
        command = ("explain", "h100-sxm", path, "--on", "h200-sxm", "--json")
        for name, make in KINDS.items():
            copies = make(path)
            seconds, memory, output = cost(*command, codes=(0, 3))
            launches = sum(kernel["launches"] for kernel in json.loads(output)["kernels"])
            assert launches % copies == 0, "every copy must count"
            print(f"| {name} | {launches:,} | {seconds:.1f} | {memory:.0f} |", flush=True)
            met = met and seconds <= MOST_SECONDS and memory <= MOST_MB
        with path.open("wb") as file:
            file.truncate(5 * 2**30)
        seconds, memory, _ = cost(*command, codes=(2,))
        print(f"| 5 GiB, refused | | {seconds:.1f} | {memory:.0f} |")
    return 0 if met and seconds <= MOST_REFUSAL_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
