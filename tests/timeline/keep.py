"""Chooses and packs the files of traces/ from what `capture` made.

Usage: keep.py CAPTURED KEPT
Of each program's seven runs it keeps the one with the median span. It leaves out what speaks of the
machine: the environment, paths and names of hosts.
"""

import gzip
import json
import re
import shutil
import sqlite3
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

CAPTURED, KEPT = map(Path, sys.argv[1:])
ON_GPU = [f"CUPTI_ACTIVITY_KIND_{kind}" for kind in ("KERNEL", "MEMCPY", "MEMSET", "GRAPH_TRACE")]
ON_HOST = ["CUPTI_ACTIVITY_KIND_RUNTIME", "NVTX_EVENTS"]
OTHERS = ["StringIds", "TARGET_INFO_GPU", "META_DATA_CAPTURE"]


def keep(name, content):
    (KEPT / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def tables(database):
    rows = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return [name for (name,) in rows]


def keep_export(name, source, process=None):
    with tempfile.NamedTemporaryFile() as copy:
        shutil.copy(source, copy.name)
        database = sqlite3.connect(copy.name, isolation_level=None)
        named = []
        for table in tables(database):
            if table not in ON_GPU + ON_HOST + OTHERS:
                database.execute(f"DROP TABLE {table}")
                continue
            if process and table not in OTHERS:
                column = "globalPid" if table in ON_GPU else "globalTid"
                database.execute(f"DELETE FROM {table} WHERE {column} >> 24 != {process >> 24}")
            for _, column, *_ in database.execute(f"PRAGMA table_info({table})").fetchall():
                if column.endswith("Name") or column in ("nameId", "textId"):
                    named.append(f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL")
        database.execute(f"DELETE FROM StringIds WHERE id NOT IN ({' UNION '.join(named)})")
        database.execute(
            "DELETE FROM META_DATA_CAPTURE WHERE name NOT LIKE '%GRAPH_TRACE_OPTIONS:MODE'"
        )
        database.execute("UPDATE TARGET_INFO_GPU SET uuid = NULL, busLocation = NULL")
        database.execute("VACUUM")
        keep(f"{name}.sqlite", Path(copy.name).read_bytes())


def runs_in(listed):
    source = listed.with_suffix(".sqlite")
    database = sqlite3.connect(source)
    activities = " UNION ALL ".join(
        f"SELECT start, end, globalPid FROM {table}"
        for table in tables(database)
        if table in ON_GPU
    )
    spans = database.execute(
        f"SELECT max(end) - min(start), globalPid FROM ({activities})"
        " GROUP BY 2 ORDER BY min(start)"
    )
    for command, (span, process) in zip(listed.read_text().splitlines(), spans, strict=True):
        words = command.replace("graph pinned", "together").replace("./programs", "")
        yield "-".join(words.replace("./", "").split()), (span, source, process)


def span_of(path):
    events = json.loads(path.read_text())["traceEvents"]
    on_gpu = [
        event for event in events if event.get("cat") in ("kernel", "gpu_memcpy", "gpu_memset")
    ]
    return max(event["ts"] + event["dur"] for event in on_gpu) - min(
        event["ts"] for event in on_gpu
    )


def keep_text(name, source):
    text = re.sub(r'"(traceName|host_name|trace_id)": "[^"]*"', r'"\1": ""', source.read_text())
    keep(name, re.sub(r"(?<=[\s\['(])/[\w./-]+/", "", text).encode())


KEPT.mkdir(parents=True, exist_ok=True)
runs = defaultdict(list)
for listed in CAPTURED.glob("*.runs"):
    for name, run in runs_in(listed):
        runs[name].append(run)
for name, turns in runs.items():
    keep_export(name, *statistics.median_low(turns)[1:])
for export in CAPTURED.glob("reports.sqlite"):
    keep_export("reports", export)
for report in [*CAPTURED.glob("*.csv"), *CAPTURED.glob("reports.txt")]:
    keep_text(report.name, report)
for profile in CAPTURED.glob("redacted/**/profile.json"):
    keep("profile.json", profile.read_bytes())
traces = defaultdict(list)
for trace in CAPTURED.glob("*.json"):
    traces[trace.name.split(".")[0]].append(trace)
for name, turns in traces.items():
    keep_text(f"{name}.json", statistics.median_low((span_of(turn), turn) for turn in turns)[1])
