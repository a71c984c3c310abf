"""Runs a command and measures it."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    cpu: float  # user and system seconds
    wall: float
    stdout: str = ""
    stderr: str = ""


def run(command: Command, env: Mapping[str, str] | None = None) -> Run:
    """A command that fails ends the benchmark, since its time would mean nothing."""
    environment = {**os.environ, **(env or {})}
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, capture_output=True, env=environment, errors="replace")
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command[:6]))} failed:\n{done.stderr}")
    cpu = after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime
    return Run(cpu, wall, done.stdout, done.stderr)


def race(rounds: int, *commands: Command) -> list[Run]:
    """The medians of each command. They take turns, so a change of load meets all alike."""
    results = [[run(command) for command in commands] for _ in range(rounds)]
    return [
        Run(median(r.cpu for r in runs), median(r.wall for r in runs), runs[0].stdout)
        for runs in zip(*results, strict=True)
    ]


def peak_megabytes(command: Command) -> float:
    """Through GNU time: a child of this process would inherit its much larger peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--format=%M", "--output", report.name, *command])
        return int(report.read()) * 1024 / 1e6
