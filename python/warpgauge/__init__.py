"""Loads warpgauge's profiles and samples as plain data, and predicts from them.

    import pandas, warpgauge
    warpgauge.load_profile("h100-sxm")["metrics"]["dram.read_gb_s"]["value"]
    pandas.DataFrame(warpgauge.load_samples("h100-sxm"))
    warpgauge.predict("h100-sxm", operator="matmul", type="bf16", m=4096, n=4096, k=4096)
    warpgauge.access("h100-sxm", shared=True, index="lane * 32")["passes"]

The warpgauge program does the reading, so whatever it opens, these functions open too.
"""

from __future__ import annotations

import json
import os
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, Union

__all__ = [
    "Error",
    "Metric",
    "Profile",
    "Row",
    "access",
    "load_profile",
    "load_samples",
    "predict",
    "program",
]

Row = dict[str, Union[str, float, bool, None]]


class Error(Exception):
    """Input that cannot be read or used. The message names the cause."""


class _MetricCore(TypedDict):
    status: str
    value: float | None
    unit: str


class Metric(_MetricCore, total=False):
    """`value` is None, with a `reason`, unless `status` is "ok" or "lower_bound"."""

    origin: str
    method: str
    interval: list[float]
    sm_mhz: float
    stable: bool
    unproven: bool
    reason: str
    rejected_value: float


class Profile(TypedDict):
    schema: int
    device: dict[str, Any]
    host: dict[str, Any]
    run: dict[str, Any]
    warnings: list[str]
    metrics: dict[str, Metric]
    models: dict[str, Any]


def program() -> Path:
    """The warpgauge program of this package, unless WARPGAUGE_PROGRAM names another."""
    return Path(
        os.environ.get("WARPGAUGE_PROGRAM") or Path(__file__).parent / "_program/bin/warpgauge"
    )


def _output(command: list[str], source: str | os.PathLike[str], description: object = None) -> str:
    """The program's output. A description is its last argument, through standard input."""
    try:
        ended = subprocess.run(
            [program(), *command, "--", source, *([] if description is None else ["-"])],
            # NumPy's numbers and arrays are not JSON's.
            input=json.dumps(description, default=lambda value: value.tolist()),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Error(f"cannot run {program()}: {error.strerror}") from error
    messages = [
        line.removeprefix("warpgauge: ").removeprefix("-: ") for line in ended.stderr.splitlines()
    ]
    if ended.returncode != 0:
        raise Error("; ".join(messages) or f"warpgauge ended with {ended.returncode}")
    for message in messages:
        warnings.warn(message.removeprefix("warning: "), stacklevel=3)
    return ended.stdout


def load_profile(source: str | os.PathLike[str]) -> Profile:
    """A profile.json, a run's folder, or the name of a bundled result such as "h100-sxm"."""
    found: Profile | list[Profile] = json.loads(_output(["export", "--to", "json"], source))
    if isinstance(found, list):
        raise Error(f"{source} holds a node or a fleet; name one GPU's folder")
    return found


def load_samples(source: str | os.PathLike[str]) -> list[Row]:
    """One row for each reading of a samples.jsonl, a run's folder or a bundled result.

    A row has probe, unit, case, sample, value and sm_mhz, and its case's parameters.
    """
    return [json.loads(line) for line in _output(["samples", "--json"], source).split("\n") if line]


def predict(
    source: str | os.PathLike[str],
    work: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    **members: Any,
) -> dict[str, Any]:
    """What `warpgauge predict --json` prints, for a description or a list that is one step.

    Keywords set the members of their names.
    """
    described = {"step": list(work)} if isinstance(work, Sequence) else dict(work or {})
    prediction: dict[str, Any] = json.loads(
        _output(["predict", "--json"], source, described | members)
    )
    return prediction


def access(
    source: str | os.PathLike[str],
    pattern: Mapping[str, Any] | None = None,
    *,
    measure: bool = False,
    **members: Any,
) -> dict[str, Any]:
    """What `warpgauge access --json` prints. Keywords set the pattern's members.

    `global` is a word of Python's, so that member is also called `global_`.
    """
    described = {**(pattern or {}), **{key.rstrip("_"): value for key, value in members.items()}}
    command = ["access", "--json", *(["--measure"] if measure else [])]
    cost: dict[str, Any] = json.loads(_output(command, source, described))
    return cost
