"""Loads warpgauge's profiles and samples as plain data.

    import pandas, warpgauge
    warpgauge.load_profile("h100-sxm")["metrics"]["dram.read_gb_s"]["value"]
    pandas.DataFrame(warpgauge.load_samples("h100-sxm"))

The warpgauge program does the reading, so whatever it opens, these functions open too.
"""

from __future__ import annotations

import json
import os
import subprocess
import warnings
from pathlib import Path
from typing import Any, TypedDict, Union

__all__ = ["Error", "Metric", "Profile", "Row", "load_profile", "load_samples", "program"]

Row = dict[str, Union[str, float, bool, None]]


class Error(Exception):
    """A source that cannot be read. The message names the cause."""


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


def _output(command: list[str], source: str | os.PathLike[str]) -> str:
    try:
        ended = subprocess.run(
            [program(), *command, "--", source],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Error(f"cannot run {program()}: {error.strerror}") from error
    messages = [line.removeprefix("warpgauge: ") for line in ended.stderr.splitlines()]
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
