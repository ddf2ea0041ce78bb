"""warpgauge's profiles, verdicts and predictions as plain data.

    import pandas, warpgauge
    warpgauge.load_profile("h100-sxm")["metrics"]["dram.read_gb_s"]["value"]
    pandas.DataFrame(warpgauge.curve("h100-sxm", "latency"))
    warpgauge.check("runs")["verdict"]
    warpgauge.predict("h100-sxm", operator="matmul", type="bf16", m=4096, n=4096, k=4096)

The warpgauge program does the work, so whatever it opens, these functions open too.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from warpgauge._process import Error, Source, output_of, program
from warpgauge._types import Comparison, Explanation, Metric, Profile, Row, Verdicts

__all__ = [
    "Comparison",
    "Error",
    "Explanation",
    "Metric",
    "Profile",
    "Row",
    "Verdicts",
    "access",
    "check",
    "compare",
    "curve",
    "curves",
    "explain",
    "load_fleet",
    "load_profile",
    "load_samples",
    "predict",
    "program",
    "sweep",
]

if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name: str) -> str:
        """`__version__` is the program's, and an import should not have to run that."""
        if name != "__version__":
            raise AttributeError(f"module 'warpgauge' has no attribute {name!r}")
        return output_of("--version", []).split()[-1]


def load_profile(source: Source) -> Profile:
    """A profile.json, a run's folder, or the name of a bundled result such as "h100-sxm"."""
    found: Profile | list[Profile] = json.loads(output_of("export", [source], to="json"))
    if isinstance(found, list):
        raise Error(f"{source} holds a node or a fleet; name one GPU's folder")
    return found


def load_samples(source: Source) -> list[Row]:
    """One row for each reading of a samples.jsonl, a run's folder or a bundled result.

    A row has probe, unit, case, sample, value and sm_mhz, and its case's parameters.
    """
    lines = output_of("samples", [source], json=True).split("\n")
    return [json.loads(line) for line in lines if line]


def load_fleet(source: Source, *, all_runs: bool = False) -> list[Row]:
    """One row for each GPU's current result below a folder, or with `all_runs` for every result.

    A row has host, index, name, uuid, start and each metric. One that is not "ok" is None, since a
    row could not tell a lower bound from a figure.
    """
    text = output_of("export", [source], to="json", **{"all-runs": all_runs})
    found: Profile | list[Profile] = json.loads(text)
    return [
        {"host": gpu["host"].get("name")}
        | {key: gpu["device"].get(key) for key in ("index", "name", "uuid")}
        | {"start": gpu["run"].get("start")}
        | {k: m["value"] if m["status"] == "ok" else None for k, m in gpu["metrics"].items()}
        for gpu in (found if isinstance(found, list) else [found])
    ]


def _tables(name: str, model: object) -> Iterator[tuple[str, list[Row]]]:
    if isinstance(model, dict):
        for key, inner in model.items():
            yield from _tables(name if key == "points" else f"{name}.{key}".lstrip("."), inner)
    elif isinstance(model, list) and model and isinstance(model[0], dict):
        yield name, model


def curves(source: Source | Profile) -> dict[str, list[Row]]:
    """Each table of a profile's models as rows, by its path: "latency", "bandwidth.dram.read"."""
    profile = source if isinstance(source, dict) else load_profile(source)
    return dict(_tables("", profile["models"]))


def curve(source: Source | Profile, name: str) -> list[Row]:
    """One of `curves`."""
    known = curves(source)
    if name not in known:
        raise Error(f"the profile has no curve {name!r}; it has {', '.join(known) or 'none'}")
    return known[name]


def predict(
    source: Source,
    work: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    **members: Any,
) -> dict[str, Any]:
    """What `warpgauge predict --json` prints, for a description or a list that is one step.

    Keywords set the members of their names.
    """
    described = {"step": list(work)} if isinstance(work, Sequence) else dict(work or {})
    prediction: dict[str, Any] = json.loads(
        output_of("predict", [source], described | members, json=True)
    )
    return prediction


def sweep(
    source: Source, works: Iterable[Mapping[str, Any]], **members: Any
) -> list[dict[str, Any]]:
    """What `predict` gives for each description, from one run of the program.

    Keywords set the members of their names in each.
    """
    described = [{**work, **members} for work in works]
    predictions: list[dict[str, Any]] = json.loads(
        output_of("predict", [source], described, each=True, json=True)
    )
    return predictions


def access(
    source: Source,
    pattern: Mapping[str, Any] | None = None,
    *,
    measure: bool = False,
    **members: Any,
) -> dict[str, Any]:
    """What `warpgauge access --json` prints. Keywords set the pattern's members.

    `global` is a word of Python's, so that member is also called `global_`.
    """
    described = {**(pattern or {}), **{key.rstrip("_"): value for key, value in members.items()}}
    cost: dict[str, Any] = json.loads(
        output_of("access", [source], described, measure=measure, json=True)
    )
    return cost


def explain(
    source: Source,
    file: Source,
    *,
    on: Source | None = None,
    before: Source | None = None,
    kernel: str | list[str] | None = None,
) -> Explanation:
    """What `warpgauge explain --json` prints for a profiler's timeline or capture."""
    explanation: Explanation = json.loads(
        output_of("explain", [source, file], on=on, before=before, kernel=kernel, json=True)
    )
    return explanation


def check(
    *paths: Source,
    policy: Source | None = None,
    spec: Source | list[Source] | None = None,
    hosts: Source | None = None,
    device: int | str | None = None,
    soak: str | None = None,
) -> Verdicts:
    """What `warpgauge check --json` prints. With no path it measures this node.

    A GPU that fails is a result, and raises nothing.
    """
    text = output_of(
        "check", paths, policy=policy, spec=spec, hosts=hosts, device=device, soak=soak, json=True
    )
    verdicts: Verdicts = json.loads(text)
    return verdicts


def compare(
    old: Source,
    new: Source,
    *,
    threshold: float | None = None,
    only: str | list[str] | None = None,
    ratios: bool = False,
) -> Comparison:
    """What `warpgauge compare --json` prints. A regression is a result, and raises nothing."""
    comparison: Comparison = json.loads(
        output_of("compare", [old, new], threshold=threshold, only=only, ratios=ratios, json=True)
    )
    return comparison
