"""tests/unit/test_kernels.c on the instruction sets that this processor may lack."""

import pytest


@pytest.mark.parametrize(
    ("foreign_kernels", "tables"),
    [
        ("neon", "portable neon kernels"),
        ("neondot", "portable neon neondot kernels"),
        ("emulated", "portable avx2 avxvnni avx512 vnni kernels"),
    ],
    indirect=["foreign_kernels"],
)
def test_kernels_equal_their_references(foreign_kernels, tables):
    done = foreign_kernels.run("tests/unit/test_kernels")
    assert done.returncode == 0 and done.stdout.startswith(tables), done.stdout
