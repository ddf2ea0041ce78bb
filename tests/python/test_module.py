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

    def test_a_sweep_gives_what_each_prediction_gives(self):
        common = {"operator": "matmul", "type": "bf16", "n": 4096, "k": 4096}
        swept = warpgauge.sweep("h100-sxm", ({"m": m} for m in (1, 300, 4096)), **common)
        self.assertEqual(
            swept, [warpgauge.predict("h100-sxm", m=m, **common) for m in (1, 300, 4096)]
        )
        self.assertEqual(warpgauge.sweep("h100-sxm", []), [])
        with self.assertRaisesRegex(warpgauge.Error, "^description 2: "):
            warpgauge.sweep("h100-sxm", [{"m": 1}, {"m": -1}], **common)

    def test_a_failure_and_a_regression_are_results(self):
        slow = warpgauge.load_profile("h100-sxm")
        slow["metrics"]["dram.read_gb_s"] |= {"value": 2000, "interval": [1999, 2001]}
        self.file.write_text(json.dumps(slow))
        self.assertEqual(warpgauge.check("h100-sxm")["verdict"], "pass")
        self.assertEqual(warpgauge.check(self.file)["verdict"], "fail")
        changes = warpgauge.compare(RESULT, self.file, only=["dram.*", "l1.*"], threshold=0)[
            "changes"
        ]
        self.assertEqual(
            [(c["key"], c["kind"]) for c in changes], [("dram.read_gb_s", "regressed")]
        )
        self.assertIn("ratios", warpgauge.compare("h100-sxm", "h200-sxm", ratios=True))
        self.file.write_text('{"floors": {"dram.read_gb_s": "4 TB/s"}}')
        self.assertEqual(warpgauge.check("h100-sxm", policy=self.file)["verdict"], "fail")
        with self.assertRaisesRegex(warpgauge.Error, "no-policy"):
            warpgauge.check("h100-sxm", policy="no-policy")

    def test_explain_takes_a_timeline_and_another_gpu(self):
        trace = Path(__file__).parents[1] / "timeline/traces/h100/reports.sqlite.gz"
        explained = warpgauge.explain("h100-sxm", trace, on="h200-sxm", kernel="dot")
        self.assertEqual(explained["timeline"]["bottleneck"], "host")
        self.assertEqual(
            [(k["launches"], k["projected_us"] > 0) for k in explained["kernels"]], [(605, True)]
        )

    def test_curves_are_rows_by_name(self):
        profile = warpgauge.load_profile("h100-sxm")
        self.assertEqual(warpgauge.curve(RESULT, "latency"), profile["models"]["latency"]["points"])
        self.assertLessEqual(
            {"latency.levels", "bandwidth.dram.read", "tlb"}, set(warpgauge.curves(profile))
        )
        with self.assertRaisesRegex(warpgauge.Error, "it has latency"):
            warpgauge.curve(profile, "lateny")

    def test_the_version_is_the_projects(self):
        project = (Path(__file__).parents[2] / "CMakeLists.txt").read_text()
        self.assertIn(f"project(warpgauge VERSION {warpgauge.__version__} ", project)
        self.assertFalse(hasattr(warpgauge, "version"))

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
        rows = {row["name"]: row for row in warpgauge.load_fleet(self.file)}
        self.assertGreater(rows["NVIDIA H200"]["dram.read_gb_s"], 4000)
        self.assertIsNone(rows["NVIDIA H200"]["tlb.levels"])  # a lower bound
        self.assertEqual(warpgauge.load_fleet(RESULT), [rows["NVIDIA H100 80GB HBM3"]])


if __name__ == "__main__":
    unittest.main()
