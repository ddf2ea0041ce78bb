"""Kernels as cuobjdump disassembles them, and the loops in them."""

import re
import subprocess
from dataclasses import dataclass

LINE = re.compile(r"\s*/\*([0-9a-f]{4,})\*/\s+(@!?U?P\w+ )?([A-Z][\w.]*) *(.*?) ?;")
REGISTER = re.compile(r"(?<![A-Z_])R\d+")
WITHOUT_RESULT = re.compile(r"(ST[GSL]?|REDG?|LDGSTS|U?ISETP|BRA|R2UR)\b")


@dataclass(frozen=True)
class Instruction:
    address: int
    opcode: str
    operands: str

    @property
    def result(self) -> str | None:
        """The first of the general registers that it writes."""
        registers = REGISTER.findall(self.operands.split("[")[0])
        return registers[0] if registers and not WITHOUT_RESULT.match(self.opcode) else None

    @property
    def inputs(self) -> list[str]:
        return REGISTER.findall(self.operands)[1 if self.result else 0 :]

    @property
    def reads_clock(self) -> bool:
        return "SR_CLOCK" in self.operands


Code = list[Instruction]


def short_name(signature: str) -> str:
    """'chase<0>' for 'void warpgauge::(anonymous namespace)::chase<(warpgauge::Hop)0>(...)'."""
    name = re.sub(r"^void |\(anonymous namespace\)::|\w+::", "", signature)
    return re.sub(r"\([^()]*\)|(?<=\d)ul?\b| ", "", name)


def run(*command: str, text: str | None = None) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def architectures_of(cuobjdump: str, binary: str) -> list[str]:
    """Those with native code, as '90a'."""
    return sorted(set(re.findall(r"\.sm_(\d+a?)\.cubin", run(cuobjdump, "--list-elf", binary))))


def kernels_of(cuobjdump: str, binary: str, architecture: str) -> dict[str, Code]:
    listing = run(cuobjdump, "--dump-sass", "--gpu-architecture", f"sm_{architecture}", binary)
    kernels: dict[str, Code] = {}
    code: Code = []
    for line in run("c++filt", text=listing).splitlines():
        if "Function : " in line and "::ordinary::" in line:
            code = []  # verify's kernels are whatever the compiler makes of them
        elif "Function : " in line:
            code = kernels[short_name(line.split("Function : ")[1])] = []
        elif (found := LINE.match(line)) and found[2] != "@!PT ":  # that is padding
            code.append(Instruction(int(found[1], 16), found[3], found[4]))
    return kernels


def loops_of(code: Code) -> list[Code]:
    """From the target of each backward branch to the branch."""
    place = {instruction.address: index for index, instruction in enumerate(code)}
    loops = []
    for last, branch in enumerate(code):
        target = re.search(r"0x([0-9a-f]+)$", branch.operands)
        if branch.opcode.startswith("BRA") and target and int(target[1], 16) < branch.address:
            first = int(target[1], 16)
            while first not in place:
                first += 16
            loops.append(code[place[first] : last + 1])
    return loops
