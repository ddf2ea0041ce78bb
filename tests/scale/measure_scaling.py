"""Measures how time and memory grow with the input.

Usage: measure_scaling.py WARPGAUGE
It prints a table, and exits 1 on a miss.
"""

import gzip
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = sys.argv[1]
RESULT = Path(__file__).parents[2] / "results" / "h100-sxm"
# Ten times the input may cost this many times as much, for sorting and for caches.
MOST_GROWTH = 15


def cost(*arguments, codes=(0,)):
    """Seconds and megabytes. GNU time starts it, since our own child would inherit our peak."""
    start = time.perf_counter()
    ended = subprocess.run(
        ["time", "-f", "%M", PROGRAM, *map(str, arguments)], capture_output=True, text=True
    )
    seconds = time.perf_counter() - start
    assert ended.returncode in codes, ended.stderr
    return seconds, int(ended.stderr.split()[-1]) / 1000, ended.stdout


def records():
    return [json.loads(line) for line in (RESULT / "samples.jsonl").read_text().splitlines()]


def as_lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def more_cases(times):
    """Each copy has numeric parameters of its own, so that none replaces another."""
    header, *body, end = records()
    swept = (
        "footprint_bytes",
        "bytes",
        "span_bytes",
        "runs",
        "nodes",
        "bytes_in_flight",
        "load_gb_s",
    )
    copies = [
        record | {"params": {k: v + copy if k in swept else v for k, v in record["params"].items()}}
        for copy in range(times)
        for record in body
        if "params" in record
    ]
    return as_lines([header, *copies, end])


def more_readings(times):
    return as_lines(
        record | {key: record[key] * times for key in ("samples", "sm_mhz") if key in record}
        for record in records()
    )


def falling_sweep(times):
    """The worst case of a fit that must rise."""
    header, *_, end = records()
    case = {"kind": "sample", "probe": "latency.translation", "unit": "cycles"}
    points = (
        case | {"params": {"span_bytes": 1 + i}, "samples": [1e6 - i]} for i in range(8000 * times)
    )
    return as_lines([header, *points, end])


def larger_profile(times):
    profile = json.loads((RESULT / "profile.json").read_text())
    profile["models"] = {f"copy{copy}": profile["models"] for copy in range(times)}
    return json.dumps(profile)


def longer_curve(times):
    dice = random.Random(1)
    sizes = (2 ** dice.uniform(10, 30) for _ in range(50_000 * times))
    return "size_bytes,latency_cycles\n" + "".join(
        f"{size:.0f},{30 * 3 ** (math.log2(size) // 8) * dice.uniform(0.99, 1.01):.2f}\n"
        for size in sizes
    )


def more_launches(times):
    capture = Path(__file__).parents[1] / "explain" / "captures" / "kinds-raw.csv.gz"
    names, units, *rows = gzip.decompress(capture.read_bytes()).decode().splitlines(keepends=True)
    return "".join([names, units, *rows * 10 * times])


def grows_in_step(folder, command, make):
    costs = []
    for times in (1, 10):
        (folder / "input").write_text(make(times))
        costs.append(min(cost(*command.split(), folder / "input")[:2] for _ in range(3)))
    (seconds, memory), (more_seconds, more_memory) = costs
    size = (folder / "input").stat().st_size / 1e6
    print(
        f"| `{command.split()[0]}`, {make.__name__.replace('_', ' ')} | {size:.1f}"
        f" | {seconds:.2f} | {more_seconds:.2f} | {memory:.0f} | {more_memory:.0f} |"
    )
    return more_seconds <= MOST_GROWTH * seconds and more_memory <= MOST_GROWTH * memory


def main():
    print("| Input | MB at ten times | Seconds | At ten times | Memory, MB | At ten times |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = [
            grows_in_step(folder, "fit", make)
            for make in (more_cases, more_readings, falling_sweep)
        ]
        met.append(grows_in_step(folder, "show", larger_profile))
        met.append(grows_in_step(folder, "fit-curve", longer_curve))
        met.append(grows_in_step(folder, "explain h200-sxm", more_launches))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
