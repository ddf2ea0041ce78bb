"""Holds the built kernels to expectations.py. It needs cuobjdump, and no GPU.

Usage: test_sass.py WARPGAUGE FLAWED_KERNELS
"""

import json
import os
import shutil
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import expectations as expect
from listing import architectures_of, kernels_of, run
from rules import EXACT, Expectation, faults_of

SKIPPED = 77
PROGRAM, FLAWED = sys.argv[1:3]
CUOBJDUMP = shutil.which("cuobjdump")


@cache
def built():
    """Each architecture's kernels, by name."""
    architectures = architectures_of(CUOBJDUMP, PROGRAM)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        listings = pool.map(lambda each: kernels_of(CUOBJDUMP, PROGRAM, each), architectures)
        return dict(zip(architectures, listings, strict=True))


class Probes(unittest.TestCase):
    maxDiff = None

    def test_each_probe_has_an_expectation(self):
        listed = json.loads(run(PROGRAM, "list", "probes", "--json"))["probes"]
        self.assertEqual({probe["name"] for probe in listed}, set(expect.PROBES))

    def test_each_kernel_is_expected_or_untimed(self):
        known = expect.UNTIMED.union(*expect.PROBES.values(), expect.PATTERNS)
        for architecture, kernels in built().items():
            self.assertEqual(set(kernels), known, f"sm_{architecture}")

    def test_each_timed_part_is_as_intended(self):
        faults = {
            f"sm_{architecture} {name}: {fault}"
            for architecture, kernels in built().items()
            for probe in (*expect.PROBES.values(), expect.PATTERNS)
            for name, expected in probe.items()
            if expected.exists_on(architecture)
            for fault in faults_of(kernels[name], expected, architecture)
        }
        self.assertFalse(faults, "\n" + "\n".join(sorted(faults)))


class Flaws(unittest.TestCase):
    LOAD = expect.ldg(4, expect.THROUGH_L1)
    READS = Expectation({LOAD: 16})

    @classmethod
    def setUpClass(cls):
        cls.kernels = kernels_of(CUOBJDUMP, FLAWED, EXACT)

    def faults(self, kernel, expected):
        return "\n".join(faults_of(self.kernels[kernel], expected, EXACT))

    def test_a_hoisted_loop_is_caught(self):
        self.assertEqual(self.faults("sound_reads", self.READS), "")
        self.assertIn("holds 0 of LDG", self.faults("hoisted_reads", self.READS))
        # The loads are still there, and of the right kind: only their place is wrong.
        anywhere = replace(self.READS, timed=expect.Timed.KERNEL, other_accesses="STG.*")
        self.assertEqual(self.faults("hoisted_reads", replace(anywhere, at_least=True)), "")

    def test_arithmetic_in_a_chain_is_caught(self):
        self.assertEqual(self.faults("padded_chase", self.READS), "")
        faults = self.faults("padded_chase", expect.chain(self.LOAD, 16))
        self.assertIn("does not take the last link's result", faults)
        self.assertIn("other instructions are timed", faults)

    def test_another_width_cache_or_count_is_caught(self):
        for counts in (
            {expect.ldg(16, expect.THROUGH_L1): 16},
            {expect.ldg(4, expect.PAST_L1): 16},
            {self.LOAD: 15},
        ):
            self.assertIn(", not ", self.faults("sound_reads", Expectation(counts)))

    def test_a_spill_is_caught(self):
        unspilled = expect.PROBES["occupancy.spill"]["keep_live<128>"]
        for architecture, kernels in built().items():
            self.assertIn("it spills", faults_of(kernels["keep_live<64>"], unspilled, architecture))


if __name__ == "__main__":
    if CUOBJDUMP is None or not built():
        print("this needs cuobjdump, and a build with native code")
        sys.exit(1 if os.environ.get("WARPGAUGE_NO_SKIPS") else SKIPPED)
    unittest.main(argv=sys.argv[:1])
