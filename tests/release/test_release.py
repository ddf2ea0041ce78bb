"""Holds a build to each release's interface, and has it open each release's files.

Usage: test_release.py PROGRAM_FOLDER
"""

import gzip
import json
import sys
import unittest
from pathlib import Path

from interface import HERE, facts_of, shell_in

PROGRAMS = Path(sys.argv[1]).resolve()
# These methods gave wrong figures. The reading is kept, but no longer as the value.
WITHDRAWN = {("l1.copy_bytes_per_cycle", "stream/1")}


def stored(file):
    return json.loads(gzip.decompress(file.read_bytes()))


def lost(old, new, path=""):
    """Where `new` no longer holds what `old` did. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            place
            for key, item in old.items()
            for place in (
                lost(item, new[key], f"{path}.{key}") if key in new else [f"{path}.{key}"]
            )
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for pair in zip(old, new, strict=True) for place in lost(*pair, f"{path}[]")]
    return [] if old == new else [f"{path}: {old} is now {new}"]


class Releases(unittest.TestCase):
    def files(self, pattern):
        found = sorted(HERE.glob(pattern))
        self.assertTrue(found)
        return found

    def output(self, run, command):
        with shell_in(run, PROGRAMS) as shell:
            ended = shell(command)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        return ended.stdout

    def test_the_interface_only_grows(self):
        for file in self.files("*/interface.json.gz"):
            today = facts_of(file.parent, PROGRAMS)
            for name, promised in stored(file).items():
                with self.subTest(release=file.parent.name, of=name):
                    self.assertEqual(set(promised) - today[name], set())

    def test_a_profile_opens_whole(self):
        for file in self.files("*/*/profile.json.gz"):
            read = json.loads(self.output(file.parent, "warpgauge export . --to json"))
            self.assertEqual(lost(stored(file), read), [], file)

    def test_samples_open_whole(self):
        for file in self.files("*/*/samples.jsonl.gz"):
            records = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
            readings = [
                value for row in records if row["kind"] == "sample" for value in row["samples"]
            ]
            rows = self.output(file.parent, "warpgauge samples . --json").splitlines()
            self.assertEqual(sorted(json.loads(row)["value"] for row in rows), sorted(readings))

    def test_samples_refit_to_the_same_values(self):
        for file in self.files("*/*/profile.json.gz"):
            refitted = json.loads(self.output(file.parent, "warpgauge fit ."))["metrics"]
            for key, metric in stored(file)["metrics"].items():
                with self.subTest(file=file, key=key):
                    self.assertEqual(refitted[key]["unit"], metric["unit"])
                    if (value := metric["value"]) is not None:
                        is_withdrawn = (key, metric["method"]) in WITHDRAWN
                        now = refitted[key]["rejected_value" if is_withdrawn else "value"]
                        self.assertAlmostEqual(now, value, delta=value / 1000)

    def test_a_verification_opens_whole(self):
        for file in self.files("*/*/verify.json.gz"):
            read = json.loads(self.output(file.parent, "warpgauge verify . --measured . --json"))
            # The predictions are made afresh, by a model that may have improved.
            kept = ("name", "measured_us", "workload")
            kernels = [{key: row[key] for key in kept} for row in stored(file)["kernels"]]
            self.assertEqual(lost({"device": stored(file)["device"], "kernels": kernels}, read), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
