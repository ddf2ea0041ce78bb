"""Measures the verdicts and the report of 10,000 GPUs with a year of weekly runs each.

Usage: measure_fleet.py WARPGAUGE
It writes 12 GB to the temporary folder, prints a table, and exits 1 on a miss.

Each run is a --quick one, as a sweep takes. To spare 35 GB, those that are too old for `check` to
open keep only a few metrics.
"""

import itertools
import json
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from measure_scaling import as_lines, cost, records
from playwright.sync_api import sync_playwright

HOSTS, GPUS, WEEKS, WHOLE_WEEKS = 1250, 8, 52, 6
NOW = time.time()
FOLLOWED = ["dram.read_gb_s", "dram.write_gb_s", "tensor.bf16.tflop_s", "host.pinned.h2d_gb_s"]
SLOW, DECLINING, TORN, VANISHED, SILENT = "node0541", "node0700", "node0010", "node0900", "node1200"
PAIR = {"read_gb_s": 375, "write_gb_s": 375, "duplex_gb_s": 740, "latency_us": 2}


def quick_profile():
    """Of the recorded GPU. That was alone, and its host was slow enough to warn."""
    probes = json.loads(cost("list", "probes", "--json")[2])["probes"]
    slow = {probe["name"] for probe in probes if not probe["quick"]}
    with tempfile.NamedTemporaryFile("w") as samples:
        samples.write(as_lines(record for record in records() if record.get("probe") not in slow))
        samples.flush()
        profile = json.loads(cost("fit", samples.name)[2])
    for key in ("host.pinned.h2d_gb_s", "host.pinned.d2h_gb_s"):
        profile["metrics"][key]["value"] = 55
    for key, value in (PAIR | {"nvlink_links": 18}).items():
        unit = profile["metrics"][f"peer.{key}"]["unit"]
        metric = {"status": "ok", "value": value, "unit": unit, "method": "copy/1"}
        profile["metrics"][f"peer.{key}"] = metric
    return profile


def body_of(profile, week):
    """The text from the metrics on, with a mark in place of each followed figure's value."""
    metrics = profile["metrics"]
    if week >= WHOLE_WEEKS:
        metrics = {key: metrics[key] for key in [*itertools.islice(metrics, 16), *FOLLOWED]}
    metrics = metrics | {key: metrics[key] | {"value": f"@{key}"} for key in FOLLOWED}
    models = {"peers": "@peers"} | (profile["models"] if week < WHOLE_WEEKS else {})
    return json.dumps({"metrics": metrics, "models": models}, separators=(",", ":"))[1:]


def head_of(profile, host, gpu, start, visible):
    peers = [
        {"index": peer, "uuid": f"GPU-{host}-{peer}", "link": "nvlink", "switched": True}
        for peer in range(visible)
        if peer != gpu
    ]
    uuid = f"GPU-{host}-{gpu}".ljust(40, "0")
    own = {"index": gpu, "uuid": uuid, "serial": f"16540{host[4:]}000{gpu}", "peers": peers}
    run = {"start": time.strftime("%Y-%m-%dT%H:%M:%SZ", start), "visible_gpus": visible}
    head = {
        "schema": 1,
        "device": profile["device"] | own,
        "host": profile["host"] | {"name": host},
        "run": profile["run"] | run,
    }
    return json.dumps(head)[:-1].replace("{", "{\n", 1) + ",\n"


def write_run(folder, profile, body, host, week, dice):
    start = time.gmtime(NOW - 3600 - (week + (6 if host == SILENT else 0)) * 7 * 86400)
    visible = GPUS - 1 if (host, week) == (VANISHED, 0) else GPUS
    for gpu in range(visible):
        pairs = [{"peer": peer, "link": "nvlink"} | PAIR for peer in range(visible) if peer != gpu]
        text = body.replace('"@peers"', json.dumps(pairs if week < WHOLE_WEEKS else []))
        for key in FOLLOWED:
            share = dice.gauss(1, 0.003)
            if (gpu, key) == (1, FOLLOWED[0]):
                share *= 0.75 if (host, week) == (SLOW, 0) else 1
                share *= 0.98 ** max(0, 4 - week) if host == DECLINING else 1
            text = text.replace(f'"@{key}"', f"{profile['metrics'][key]['value'] * share:.6g}")
        text = head_of(profile, host, gpu, start, visible) + text
        run = folder / host / time.strftime("%Y%m%dT%H%M%SZ", start) / f"gpu{gpu}"
        run.mkdir(parents=True)
        (run / "profile.json").write_text(
            text[:5000] if (host, gpu, week) == (TORN, 5, 0) else text
        )


def write_fleet(folder):
    profile = quick_profile()
    dice = random.Random(1)
    for week in reversed(range(WEEKS)):
        body = body_of(profile, week)
        for host in (f"node{number:04}" for number in range(1, HOSTS + 1)):
            write_run(folder, profile, body, host, week, dice)
    os.sync()


def require_planted_faults(found):
    causes = {
        (subject["host"], check["cause"])
        for subject in found["gpus"] + found["hosts"]
        for check in subject["checks"]
        if "cause" in check
    }
    planted = {(SLOW, "slow_memory"), (DECLINING, "decline"), (DECLINING, "slow_memory")}
    assert causes == planted | {(VANISHED, "missing_gpu"), (SILENT, "stale")}, sorted(causes)[:20]
    assert (len(found["gpus"]), len(found["unreadable"])) == (HOSTS * GPUS - 2, 1)


def seconds_to_open(report):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.screenshot()
        seconds = time.perf_counter() - start
        assert page.locator("#inventory tr[id]").count() == HOSTS * GPUS - 2
        return seconds


def main():
    print("| Of 10,000 GPUs with 52 runs each | Seconds | MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        fleet, report = Path(name, "fleet"), Path(name, "fleet.html")
        write_fleet(fleet)
        met = []
        for flag in ("--line", "--json"):
            seconds, memory, out = cost("check", fleet, flag, codes=(1,))
            print(f"| `check {flag}` | {seconds:.1f} | {memory:.0f} of memory |")
            met.append(seconds <= 30 and memory <= 300)
        require_planted_faults(json.loads(out))
        seconds, memory, _ = cost("report", fleet, "-o", report)
        print(f"| `report` | {seconds:.1f} | {memory:.0f} of memory |")
        seconds, size = seconds_to_open(report), report.stat().st_size / 1e6
        print(f"| opening that page in Chromium | {seconds:.1f} | {size:.1f} of HTML |")
        met.append(seconds <= 3 and size <= 5)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
