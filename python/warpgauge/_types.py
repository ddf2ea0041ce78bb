"""The shapes of what the program prints. The manual has the meaning of each member."""

from __future__ import annotations

from typing import Any, Literal, TypedDict, Union

Row = dict[str, Union[str, float, bool, None]]


class _MetricCore(TypedDict):
    status: str
    value: float | None
    unit: str


class Metric(_MetricCore, total=False):
    """`value` is None, with a `reason`, unless `status` is "ok" or "lower_bound"."""

    origin: str
    method: str
    interval: list[float]
    rounds: int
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


class Verdicts(TypedDict):
    schema: int
    verdict: Literal["pass", "warn", "inconclusive", "fail"]
    summary: str
    gpus: list[dict[str, Any]]
    hosts: list[dict[str, Any]]
    unreadable: list[dict[str, Any]]
    passed_over: list[dict[str, str]]


class Comparison(TypedDict, total=False):
    """Two fleets give `gpus`, and `ratios=True` gives `ratios` and no verdict."""

    schema: int
    verdict: Literal["pass", "regressed", "inconclusive"]
    compared: int
    changes: list[dict[str, Any]]
    circumstances: list[dict[str, Any]]
    gpus: list[dict[str, Any]]
    ratios: list[dict[str, Any]]


class _ExplanationCore(TypedDict):
    schema: int
    same_gpu: bool
    warnings: list[str]
    command: str | None
    kernels: list[dict[str, Any]]


class Explanation(_ExplanationCore, total=False):
    """A timeline has all from `timeline` on."""

    projection: dict[str, Any]
    before: dict[str, Any]
    timeline: dict[str, Any]
    remedies: list[dict[str, Any]]
    copies: list[Row]
    gpus: list[Row]
    streams: list[Row]
    ranges: list[Row]
    operators: list[Row]
