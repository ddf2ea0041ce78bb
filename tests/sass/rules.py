"""What a kernel's timed part must hold, and how it is held to that."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from listing import Code, Instruction, loops_of

# Where the figures have been measured, so the code is held to every detail.
EXACT = "90a"
# A counter, a comparison, a branch and the next iteration's operands or first address.
LOOP_CONTROL = 12
ACCESS = re.compile(r"(LD[GS]?|ST[GS]?|ATOM[GS]?|REDG?|LDGSTS|TLD|TEX)\b")
SPILL = r"(LDL|STL)\b.*"


class Timed(Enum):
    LOOP_BY_CLOCK = "a loop between two readings of the clock"
    STRETCH_BY_CLOCK = "a stretch between two readings of the clock"
    LOOP = "a loop"
    LOOPS = "the loops"
    KERNEL = "the kernel"


@dataclass(frozen=True)
class Expectation:
    # How many instructions match each pattern, which covers the whole opcode with its modifiers.
    counts: Mapping[str, int]
    timed: Timed = Timed.LOOP_BY_CLOCK
    # Each instruction that matches the second takes the result of the last to match the first.
    chain: tuple[str, str] | None = None
    # Set where one thread's time is measured, so that all else in the loop would add to it. It
    # matches what belongs to the operation too.
    alone_but_for: str | None = None
    # Accesses to memory that are no part of the measured operation.
    other_accesses: str = ""
    # Where it is the compiler that unrolls the loop.
    at_least: bool = False
    spills: bool = False
    exists_on: Callable[[str], bool] = lambda _: True
    # Held to every detail wherever it exists, since no run has shown that it is right.
    exact: bool = False


def matching(code: Code, pattern: str) -> Code:
    return [instruction for instruction in code if re.fullmatch(pattern, instruction.opcode)]


def clock_readings(code: Code) -> list[int]:
    return [index for index, instruction in enumerate(code) if instruction.reads_clock]


def candidates(code: Code, timed: Timed) -> list[Code]:
    if timed is Timed.KERNEL:
        return [code]
    if timed is Timed.STRETCH_BY_CLOCK:
        return [code[first + 1 : last] for first, last in pairwise(clock_readings(code))]
    if timed is Timed.LOOP:
        return loops_of(code)
    if timed is Timed.LOOPS:
        return [[instruction for loop in loops_of(code) for instruction in loop]]
    # The clock is read once for each round, in a loop around the timed one.
    rounds = [loop for loop in loops_of(code) if len(clock_readings(loop)) == 2]
    stretches = [part for loop in rounds for part in candidates(loop, Timed.STRETCH_BY_CLOCK)]
    return [loop for stretch in stretches for loop in loops_within(code, stretch)]


def loops_within(code: Code, stretch: Code) -> list[Code]:
    addresses = {instruction.address for instruction in stretch}
    return [loop for loop in loops_of(code) if {loop[0].address, loop[-1].address} <= addresses]


def timed_part(code: Code, expected: Expectation) -> Code:
    """The shortest candidate of those that hold the most of the intended instructions."""
    intended = "|".join(expected.counts)
    return max(
        candidates(code, expected.timed),
        key=lambda part: (len(matching(part, intended)), -len(part)),
        default=[],
    )


def broken_link(part: Code, chain: tuple[str, str], cyclic: bool) -> Instruction | None:
    producer, consumer = chain
    live: str | None = None
    started = False
    for instruction in part * (2 if cyclic else 1):
        is_link = started and re.fullmatch(consumer, instruction.opcode)
        if is_link and live not in instruction.inputs:
            return instruction
        if re.fullmatch(producer, instruction.opcode):
            live, started = instruction.result, True
        elif instruction.result == live:
            live = None
    return None


def exact_faults(part: Code, expected: Expectation) -> list[str]:
    faults = []
    cyclic = expected.timed is not Timed.STRETCH_BY_CLOCK
    if expected.chain and (link := broken_link(part, expected.chain, cyclic)):
        faults.append(f"{link.opcode} at {link.address:#x} does not take the last link's result")
    if expected.alone_but_for is not None:
        own = "|".join([*expected.counts, expected.alone_but_for, "NOP"])
        others = [each.opcode for each in part if not re.fullmatch(own, each.opcode)]
        if len(others) > LOOP_CONTROL:
            faults.append(f"{len(others)} other instructions are timed: {sorted(set(others))}")
    return faults


def faults_of(code: Code, expected: Expectation, architecture: str) -> list[str]:
    """Empty where the kernel is as intended."""
    faults = []
    exact = architecture == EXACT or expected.exact
    part = timed_part(code, expected)
    for pattern, wanted in expected.counts.items():
        found = len(matching(part, pattern))
        # Elsewhere an instruction may be split into several, but none may be lost.
        if found < wanted or (found > wanted and exact and not expected.at_least):
            faults.append(f"{expected.timed.value} holds {found} of {pattern}, not {wanted}")

    allowed = "|".join([*expected.counts, expected.other_accesses])
    strays = {each.opcode for each in part if ACCESS.match(each.opcode)}
    if strays := {opcode for opcode in strays if not re.fullmatch(allowed, opcode)}:
        faults.append(f"other accesses are timed: {sorted(strays)}")
    if bool(matching(part, SPILL)) != expected.spills:
        faults.append("it does not spill" if expected.spills else "it spills")
    return faults + (exact_faults(part, expected) if exact else [])
