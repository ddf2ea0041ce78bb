"""Runs the warpgauge program, which holds all the logic."""

from __future__ import annotations

import json
import os
import subprocess
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Union

Source = Union[str, "os.PathLike[str]"]


class Error(Exception):
    """Input that cannot be read or used. The message names the cause."""


def program() -> Path:
    """The warpgauge program of this package, unless WARPGAUGE_PROGRAM names another."""
    return Path(
        os.environ.get("WARPGAUGE_PROGRAM") or Path(__file__).parent / "_program/bin/warpgauge"
    )


def flags_of(options: Mapping[str, object]) -> list[str]:
    """True is a bare flag, None and False are none, and a list repeats its flag."""
    flags = []
    for name, given in options.items():
        for value in given if isinstance(given, (list, tuple)) else [given]:
            text = os.fspath(value) if isinstance(value, os.PathLike) else value
            if value is not None and value is not False:
                flags += [f"--{name}"] if value is True else [f"--{name}", str(text)]
    return flags


def output_of(
    command: str, sources: Iterable[Source], description: object = None, **options: object
) -> str:
    """A description is the last argument, through standard input.

    A command that printed its answer has not failed, whatever verdict its exit code gives.
    """
    arguments = [*sources, *([] if description is None else ["-"])]
    try:
        ended = subprocess.run(
            [program(), command, *flags_of(options), *(["--", *arguments] if arguments else [])],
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
    if ended.returncode != 0 and not (ended.returncode in (1, 3) and ended.stdout):
        raise Error("; ".join(messages) or f"warpgauge ended with {ended.returncode}")
    for message in messages:
        warnings.warn(message.removeprefix("warning: "), stacklevel=3)
    return ended.stdout
