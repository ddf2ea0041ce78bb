"""The Python module, from python/ with WARPGAUGE_PROGRAM or as installed."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

import warpgauge

RESULT = Path(__file__).parents[2] / "results" / "h100-sxm"


class Module(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name) / "-a b"

    def test_predict_takes_keywords_a_description_or_a_step(self):
        product = {"operator": "matmul", "type": "bf16", "m": 4096, "n": 4096, "k": 4096}
        alone = warpgauge.predict("h100-sxm", **product)
        self.assertEqual(alone, warpgauge.predict(RESULT, product))
        self.assertLess(alone["floor_us"], alone["kernel_us"])
        step = warpgauge.predict("h100-sxm", [product, product], graph=True)
        self.assertAlmostEqual(step["kernel_us"], 2 * alone["kernel_us"], 2)
        with self.assertRaisesRegex(warpgauge.Error, "^matmul takes"):
            warpgauge.predict("h100-sxm", product, k=None)
        with self.assertWarnsRegex(UserWarning, "exceeds this GPU's memory"):
            warpgauge.predict("h100-sxm", read_bytes="1TB")

    def test_access_takes_an_index_or_lanes(self):
        self.assertEqual(warpgauge.access("h100-sxm", shared=True, index="lane * 4")["passes"], 4)
        lanes = [*range(0, 128, 8), *[None] * 16]
        self.assertEqual(warpgauge.access("h100-sxm", global_=True, lanes=lanes)["sectors"], 16)

    def test_a_profile_is_plain_data_however_it_was_saved(self):
        text = (RESULT / "profile.json").read_text()
        self.file.write_text(text, encoding="utf-16")
        for source in ("h100-sxm", RESULT, self.file):
            self.assertEqual(warpgauge.load_profile(source), json.loads(text))

    def test_samples_are_a_flat_row_for_each_reading(self):
        records = map(json.loads, (RESULT / "samples.jsonl").read_text().splitlines())
        readings = sum(len(record["samples"]) for record in records if record["kind"] == "sample")
        rows = warpgauge.load_samples("h100-sxm")
        self.assertEqual(len(rows), readings)
        chase = next(row for row in rows if row["probe"] == "latency.global")
        self.assertEqual((chase["footprint_bytes"], round(chase["value"])), (4096, 32))

    def test_a_torn_file_warns_and_a_bad_one_raises(self):
        self.file.write_text((RESULT / "samples.jsonl").read_text()[:30000])
        with self.assertWarnsRegex(UserWarning, "partial"):
            self.assertTrue(warpgauge.load_samples(self.file))
        with self.assertRaisesRegex(warpgauge.Error, "these are samples"):
            warpgauge.load_profile(self.file)
        with self.assertRaisesRegex(warpgauge.Error, "bundled result"):
            warpgauge.load_profile("--help")

    def test_a_folder_of_several_gpus_is_not_one_profile(self):
        for name in ("h100-sxm", "h200-sxm"):
            shutil.copytree(RESULT.with_name(name), self.file / name)
        with self.assertRaisesRegex(warpgauge.Error, "name one GPU's folder"):
            warpgauge.load_profile(self.file)


if __name__ == "__main__":
    unittest.main()
