"""Runs onnx-check on every instruction set: natively, under qemu, or with emulated intrinsics."""

import os
import platform
import subprocess
from pathlib import Path

import pytest

BUILD = Path(__file__).resolve().parents[2] / os.environ.get("BUILD", "build")
ON_X86 = platform.machine() == "x86_64"


class Target:
    def __init__(self, isa, build=BUILD, launcher=()):
        self.isa, self.build, self.launcher = isa, Path(build), launcher

    def run(self, program, *args):
        command = [*self.launcher, self.build / program, *map(str, args)]
        environment = os.environ | {"OCR_ISA": self.isa}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        assert not done.stderr, done.stderr
        return done

    def failures(self, folders, *options):
        """The message for each case that fails, by the name of its folder."""
        done = self.run("onnx-check", *options, *folders)
        assert done.stdout, f"{self.build}/onnx-check did not start"
        *lines, total = done.stdout.splitlines()
        failed = dict(line.removeprefix("FAIL ").split(": ", 1) for line in lines)
        assert total == f"{len(folders) - len(failed)} passed, {len(failed)} failed"
        assert done.returncode == bool(failed)
        return {Path(folder).name: message for folder, message in failed.items()}


def native_targets():
    """OCR_ISA is a cap, so a processor that lacks a set repeats a lower one."""
    names = ["portable", "avx2", "avx512", "vnni"] if ON_X86 else ["portable", "neon"]
    return {name: Target(name) for name in names}


def foreign_targets():
    """Sanitizers do not run under qemu, and `make` builds these only without them."""
    if not ON_X86 or os.environ.get("SANITIZE"):
        return {}
    return {
        "neon": Target("neon", f"{BUILD}-arm", ["qemu-aarch64", "-cpu", "cortex-a53"]),
        "neondot": Target("neon", f"{BUILD}-arm", ["qemu-aarch64", "-cpu", "neoverse-n1"]),
    }


def pytest_generate_tests(metafunc):
    """`native` is each set of this processor; `target` adds ARM's."""
    choices = {"native": native_targets(), "target": native_targets() | foreign_targets()}
    for name, targets in choices.items():
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, targets.values(), ids=targets)


@pytest.fixture
def best():
    """The best set of this processor."""
    return Target("")


@pytest.fixture
def foreign_kernels(request):
    """The build that holds kernels which this processor may lack."""
    if not foreign_targets():
        pytest.skip("built only on x86-64 and without sanitizers")
    return (foreign_targets() | {"emulated": Target("", f"{BUILD}-emulated")})[request.param]
