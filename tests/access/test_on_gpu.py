"""Holds `access` against a GPU, on seeded random patterns.

test_on_gpu.py BIN [PROFILE [SEED]]

With no PROFILE it first measures the GPU, since the expected rates are those of one card.
"""

import csv
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(sys.argv[1])
PROFILE = sys.argv[2] if len(sys.argv) > 2 else None
SEED = int(sys.argv[3]) if len(sys.argv) > 3 else 1
AT_ONCE = 200


def random_lanes(draw, elements, all_active=False):
    """Uniform lanes alone would hardly ever share an address, or fill no bank twice."""
    reach = min(elements, draw.choice([4, 16, 32, 64, 256, elements]))
    lanes = [draw.randrange(reach) for _ in range(32)]
    family = draw.choice(["any", "rows", "pairs", "pairs by halves", "pairs but one", "shuffled"])
    if family == "rows":
        columns, pitch = draw.choice([1, 2, 4, 8, 16]), draw.choice([0, 3, 8, 16, 17, 32, 33, 40])
        lanes = [lane // columns * pitch + lane % columns for lane in range(32)]
    if family.startswith("pairs"):
        apart = [draw.choice([1, 2, 2, 1, 4])] * 2
        if family == "pairs by halves":
            apart[1] = draw.choice([0, 1, 2])
        lanes = [lanes[min(lane, lane ^ apart[lane // 16])] for lane in range(32)]
    if family == "pairs but one":
        lanes[draw.randrange(32)] = draw.randrange(reach)
    if family == "shuffled":
        lanes = draw.sample(range(32), 32)
    if not all_active and draw.random() < 0.3:
        active = draw.choice([draw.sample(range(32), draw.randint(1, 31)), range(8), range(16, 32)])
        lanes = [index if lane in active else None for lane, index in enumerate(lanes)]
    return lanes


def random_patterns(space, count, widths, span):
    draw = random.Random(f"{SEED} {space} {widths}")
    return [
        {
            space: True,
            "width_bytes": widths[number % len(widths)],
            "store": draw.random() < 0.4,
            "lanes": random_lanes(draw, span // 16),
        }
        for number in range(count)
    ]


def answers(patterns, *flags):
    found = []
    for first in range(0, len(patterns), AT_ONCE):
        found += json.loads(
            subprocess.check_output(
                [BIN / "warpgauge", "access", PROFILE, "-", "--json", *flags],
                input=json.dumps(patterns[first : first + AT_ONCE]).encode(),
            )
        )
    return found


class OnGpu(unittest.TestCase):
    def assert_exact_passes(self, patterns):
        found = answers(patterns, "--measure")
        misses = [abs(each["measured"]["passes"] - each["passes"]) for each in found]
        print(f"{len(found)} patterns: passes within {max(misses):.2f}")
        for pattern, miss in zip(patterns, misses, strict=True):
            self.assertLess(miss, 0.25, pattern)

    def test_passes_of_words_and_wider(self):
        self.assert_exact_passes(random_patterns("shared", 600, [4, 8, 16], 32768))

    def test_passes_of_narrow_accesses(self):
        self.assert_exact_passes(random_patterns("shared", 60, [1, 2], 32768))

    def test_passes_of_ldmatrix(self):
        draw = random.Random(SEED)
        rows = [random_lanes(draw, 2048, all_active=True) for _ in range(90)]
        self.assert_exact_passes(
            [
                {"shared": True, "width_bytes": 16, "matrices": 1 << number % 3, "lanes": lanes}
                for number, lanes in enumerate(rows)
            ]
        )

    @unittest.skipUnless(shutil.which("ncu"), "needs Nsight Compute")
    def test_sectors_equal_the_counters(self):
        patterns = random_patterns("global", 200, [1, 2, 4, 8, 16], 1 << 20)
        lines = [
            [
                int(each["store"]),
                each["width_bytes"],
                *(-1 if i is None else i for i in each["lanes"]),
            ]
            for each in patterns
        ]
        metrics = [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in ("ld", "st")]
        ncu = ["ncu", "--clock-control", "none", "--cache-control", "none", "--csv"]
        output = subprocess.check_output(
            [*ncu, "--page", "raw", "--metrics", ",".join(metrics), BIN / "warpgauge-one-request"],
            input="\n".join(" ".join(map(str, line)) for line in lines),
            text=True,
            timeout=120,
        )
        rows = list(csv.DictReader(line for line in output.splitlines() if line.startswith('"')))
        counted = [sum(int(row[metric]) for metric in metrics) for row in rows[1:]]
        self.assertEqual([each["sectors"] for each in answers(patterns)], counted)

    def test_rates_are_near_those_expected(self):
        found = answers(random_patterns("global", 40, [4, 8, 16], 1 << 20), "--measure")
        for level in ("l1", "l2", "dram"):
            pairs = [
                (each["useful_gb_s"][level], each["measured"]["useful_gb_s"][level])
                for each in found
            ]
            errors = [abs(expected / measured - 1) for expected, measured in pairs if measured]
            print(f"{level}: median error {statistics.median(errors):.1%}, worst {max(errors):.0%}")
            self.assertLess(statistics.median(errors), 0.15)


if __name__ == "__main__":
    doctor = subprocess.run([BIN / "warpgauge", "doctor"], capture_output=True, check=False)
    if doctor.returncode == 3:
        print("needs-a-GPU")
        sys.exit(77)
    with tempfile.TemporaryDirectory() as runs:
        if PROFILE is None:
            command = [BIN / "warpgauge", "run", "--device", "0", "-o", runs]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            PROFILE = runs
        unittest.main(argv=sys.argv[:1])
