"""Holds prices or projections against real captures, and prints the tables. Exit 1 is a miss.

Usage: accuracy.py PROGRAM prices|projections FOLDER...
A folder has what keep.py kept of one GPU. The cases were chosen after the models were settled.
To tune a model on them is to need new ones.
"""

import itertools
import json
import statistics
import subprocess
import sys
from pathlib import Path

PROGRAM, SUBJECT = sys.argv[1:3]
GPUS = [(folder / "profile.json.gz", folder) for folder in map(Path, sys.argv[3:])]
MODELS = ["llama-prefill", "llama-decode", "gpt2-training", "resnet50", "vit"]


def output_of(*arguments):
    ended = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)
    assert ended.stdout, ended.stderr
    return json.loads(ended.stdout)


def explained(profile, file, *flags):
    return output_of("explain", profile, file, "--json", *flags)


def price_errors(profile, folder):
    print(f"\n| On {folder.name} | Span, ms | Remedy | Price, ms | Measured, ms | Error |")
    for file in sorted(folder.glob("*-plain.*")):
        plain = explained(profile, file)
        span = plain["timeline"]["span_us"]
        prices = {remedy["remedy"]: remedy["span_us"] for remedy in plain["remedies"]}
        for remedy in ("graph", "pinned"):
            mended = file.with_name(file.name.replace("-plain", f"-{remedy}"))
            price, real = (
                prices.get(remedy, span),
                explained(profile, mended)["timeline"]["span_us"],
            )
            cells = [file.name.split("-")[0], f"{span / 1e3:.1f}", remedy, f"{price / 1e3:.1f}"]
            print(f"| {' | '.join(cells)} | {real / 1e3:.1f} | {price / real - 1:+.1%} |")
            yield price / real - 1


def projections_hold(source, target):
    (here, folder), (there, other_folder) = source, target
    slowdown = output_of("get", here, "dram.read_gb_s") / output_of("get", there, "dram.read_gb_s")

    def errors(own, real):
        ways = own["projected_us"], own["time_us"], own["time_us"] * slowdown
        return [time / real["time_us"] - 1 for time in ways]

    def both(name):
        return [
            explained(here, folder / name, "--on", there),
            explained(there, other_folder / name, "--on", there),
        ]

    title = f"From {folder.name} to {other_folder.name}"
    print(f"\n| {title} | Projected | No change | Scaled by bandwidth |")
    own, real = (side["kernels"] for side in both("projected.csv.gz"))
    # A library may choose other kernels there.
    kernels = [
        errors(first, second)
        for first, second in itertools.product(own, real)
        if (first["name"], first["launches"]) == (second["name"], second["launches"])
    ]
    medians = [statistics.median(map(abs, way)) for way in zip(*kernels, strict=True)]
    print(f"| Median of {len(kernels)} kernels | {' | '.join(f'{m:.1%}' for m in medians)} |")
    holds = len(kernels) >= 40 and medians[0] <= 0.05
    for model in MODELS:
        ways = errors(*(side["projection"] for side in both(f"{model}.json.gz")))
        print(f"| {model} | {' | '.join(f'{error:+.1%}' for error in ways)} |")
        holds = holds and abs(ways[0]) <= 0.08
    return holds


if SUBJECT == "prices":
    held = [abs(error) <= 0.15 for gpu in GPUS for error in price_errors(*gpu)]
else:
    held = [projections_hold(*way) for way in itertools.permutations(GPUS, 2)]
sys.exit(0 if held and all(held) else 1)
