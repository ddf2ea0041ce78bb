"""Times a sweep of 1,000 predictions from Python, and exits 1 if one takes over a second.

Usage: WARPGAUGE_PROGRAM=PROGRAM PYTHONPATH=python measure_sweep.py
"""

import sys
import time

import warpgauge

SWEEPS = {
    "products": lambda i: {"operator": "matmul", "type": "bf16", "m": 8 * i, "n": 8192, "k": 4096},
    "attention": lambda i: {
        "operator": "attention",
        "type": "bf16",
        "batch": 4,
        "heads": 32,
        "queries": 8 * i,
        "keys": 8 * i,
        "head_size": 128,
    },
    "described kernels": lambda i: {"read_bytes": i << 20, "flop": 1e9},
}

slowest = 0
for name, work in SWEEPS.items():
    start = time.perf_counter()
    predictions = warpgauge.sweep("h100-sxm", map(work, range(1, 1001)))
    seconds = time.perf_counter() - start
    print(f"| {len(predictions)} {name} | {seconds:.2f} |")
    slowest = max(slowest, seconds)
sys.exit(slowest > 1)
