"""Holds the instruction table's cubins, and the program's names of opcodes, to cuobjdump.

Usage: test_table.py DATA_FOLDER CUBIN_FOLDER
"""

import csv
import os
import re
import shutil
import sys
import unittest
from collections import Counter
from functools import cache
from pathlib import Path

from listing import LINE, Instruction, run
from rules import broken_link

SKIPPED = 77
DATA, CUBINS = map(Path, sys.argv[1:3])
CUOBJDUMP = shutil.which("cuobjdump")
ENCODED = re.compile(LINE.pattern + r" */\* 0x(\w{16}) \*/\s+/\* 0x(\w{16}) \*/")
MUFU = 0x108


def rows_of(name):
    lines = (DATA / name).read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def built():
    return {int(path.stem.split("_")[1]): path for path in CUBINS.glob("table_*.cubin")}


@cache
def latency_loops(architecture):
    """Each lone chain's instructions, with their codes."""
    listing = run(CUOBJDUMP, "--dump-sass", str(built()[architecture]))
    loops = {}
    for text in listing.split("Function : latency_")[1:]:
        loop = loops[text.split()[0]] = []
        for address, _, opcode, operands, low, high in ENCODED.findall(text.split("PMTRIG")[1]):
            code = int(low, 16) & 0x1FF
            code |= (int(high, 16) >> 10 & 0xF) << 12 if code == MUFU else 0
            loop.append((Instruction(int(address, 16), opcode, operands), code))
    return loops


class Table(unittest.TestCase):
    def test_opcodes_have_the_disassemblers_names(self):
        # These two have every code but a few, and each meaning of one that has two.
        for architecture in {max(built())} | ({90} & set(built())):
            names = {
                int(row["code"], 16): row["opcode"]
                for row in rows_of("sass-opcodes.csv")
                if int(row["since"] or 0) <= architecture
            }
            loops = latency_loops(architecture)
            self.assertGreater(len(loops), 200)
            for opcode, code in {
                (each.opcode, code) for loop in loops.values() for each, code in loop
            }:
                self.assertTrue(
                    f"{opcode}.".startswith(f"{names.get(code)}."),
                    f"sm_{architecture}: {code:#x} is {opcode}, not {names.get(code)}",
                )

    def test_each_link_of_a_lone_instruction_takes_the_last_ones_result(self):
        if 90 not in built():
            self.skipTest("sm_90a was not built")
        checked = 0
        for name, loop in latency_loops(90).items():
            code = [instruction for instruction, _ in loop]
            opcode, count = Counter(each.opcode for each in code).most_common(1)[0]
            # A step may read the upper register of a pair, be two chains, or repack its halves.
            if count < 0.9 * len(code) or re.search(r"64|x2|wide|hi|(min|max)_f16", name):
                continue
            self.assertIsNone(broken_link(code, (re.escape(opcode),) * 2, cyclic=False), name)
            checked += 1
        self.assertGreater(checked, 100)


if __name__ == "__main__":
    if CUOBJDUMP is None or not built():
        print("this needs cuobjdump, and a build with native code")
        sys.exit(1 if os.environ.get("WARPGAUGE_NO_SKIPS") else SKIPPED)
    unittest.main(argv=sys.argv[:1])
