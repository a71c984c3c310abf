"""The manual's recipes for many machines."""

import os
import re
import subprocess
from pathlib import Path

import pikepdf
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def scans(in_tmp, put):
    for i in range(12):
        put(f"scans/a/{i}.png", f"Image {i}")
        pdf = put(f"scans/b/{i}.pdf", f"Front {i}", f"Back {i}", format="PDF", resolution=300)
        # cluster.sh stalls a worker in pdftoppm, which a page of one image alone does not need.
        with pikepdf.open(pdf, allow_overwriting_input=True) as document:
            for page in document.pages:
                page.contents_add(b"1 1 m 3 3 l 5 1 7 1 9 3 c S")
            document.save()


@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="tests the recipe, not memory")
def test_gnu_parallel_survives_a_killed_worker(ocr_path, scans):
    subprocess.run(["bash", ROOT / "tests/cluster.sh", ocr_path, "."], check=True)
    assert Path("text/scans/a/7.png.txt").read_text() == "Image 7\n"


def test_the_tasks_of_a_slurm_array_cover_all_inputs(ocr_path, scans):
    """The script's commands are run with Slurm's variables; Slurm itself is not."""
    script = re.search(r"#!/bin/sh\n#SBATCH.*?(?=```)", (ROOT / "docs/batch.md").read_text(), re.S)
    script = script[0].replace("64", "3")
    for task in "123":
        slurm = {"SLURM_ARRAY_TASK_ID": task, "SLURM_CPUS_PER_TASK": "2"}
        path = {"PATH": f"{ocr_path.parent}:{os.environ['PATH']}"}
        subprocess.run(["sh", "-c", script], env=os.environ | slurm | path, check=True)
    assert len(list(Path("text").rglob("*.txt"))) == 24
