"""What a build shows to the programs that use it, as a set of plain facts."""

import csv
import gzip
import inspect
import io
import json
import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import warpgauge

HERE = Path(__file__).parent


def shape_of(value, path=""):
    """Each member's path and type. A null promises only that the member is there."""
    found = {path}
    if isinstance(value, dict):
        for key, item in value.items():
            # Which figures have a value depends on the run. Their keys are facts of their own.
            found |= shape_of(item, f"{path}.{'*' if path == '.metrics' else key}")
    elif isinstance(value, list):
        for item in value:
            found |= shape_of(item, f"{path}[]")
    elif value is not None:
        found.add(f"{path}: {({bool: 'flag', str: 'text'}).get(type(value), 'number')}")
    return found


def names_in(output):
    """The members of JSON or JSON lines, the columns of CSV, or the names in another format."""
    if output.startswith(("{", "[")):
        lines = output.splitlines()
        documents = lines if lines[0].endswith("}") else [output]
        return set().union(*(shape_of(json.loads(document)) for document in documents))
    if output.startswith(("gpu,", "probe,")):
        return set(next(csv.reader(io.StringIO(output))))
    return set(re.findall(r"^constexpr [\w ]+|^warpgauge_\w+|<test\w+|^-\w+", output, re.MULTILINE))


@contextmanager
def shell_in(release, programs):
    """Runs commands in a folder that holds the release's files, as they were written."""
    with tempfile.TemporaryDirectory() as folder:
        for file in filter(Path.is_file, release.rglob("*")):
            copy = Path(folder, str(file.relative_to(release)).removesuffix(".gz"))
            copy.parent.mkdir(parents=True, exist_ok=True)
            content = file.read_bytes()
            copy.write_bytes(gzip.decompress(content) if file.suffix == ".gz" else content)
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        yield lambda command: subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": path, "CUDA_VISIBLE_DEVICES": ""},
            capture_output=True,
            text=True,
        )


def flags_of(shell):
    commands = re.findall(r"^  ([a-z][a-z-]+)  ", shell("warpgauge --help").stdout, re.MULTILINE)
    found = set()
    for command in ["", *commands]:
        for line in re.findall(
            r"^ +(-\S.*?)(?:  |$)", shell(f"warpgauge {command} -h").stdout, re.M
        ):
            found |= {f"{command} {flag}".strip() for flag in re.findall(r"(?<!\w)-[-\w]+", line)}
    return found


def python_names():
    found = set(warpgauge.__all__)
    for name in warpgauge.__all__:
        item = getattr(warpgauge, name)
        if inspect.isfunction(item):
            parameters = enumerate(inspect.signature(item).parameters)
            found |= {f"{name}({place}: {parameter})" for place, parameter in parameters}
        elif inspect.isclass(item):
            found |= {f"{name}.{member}" for member in inspect.get_annotations(item)}
    return found


def facts_of(release, programs):
    with shell_in(release, programs) as shell:
        listed = json.loads(shell("warpgauge list --json").stdout)
        facts = {
            "flags": flags_of(shell),
            "probes": {f"{row['name']} in {row['unit']}" for row in listed["probes"]},
            "metrics": {f"{row['key']} in {row['unit']}" for row in listed["metrics"]},
            "results": set(listed["results"]),
            "python": python_names(),
        }
        for command in (release / "commands.txt").read_text().splitlines():
            ended = shell(command)
            facts[command] = {f"exit {ended.returncode}", *names_in(ended.stdout)}
    return facts
