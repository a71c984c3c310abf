"""Seeded random graphs against ONNX Runtime, and against themselves on threads and in a batch."""

import pytest
import random_graphs
from cases import Graph, write_case


def write_family(folder, family, count):
    for seed in range(count):
        graph = Graph(seed)
        family(graph)
        yield write_case(folder / f"{family.__name__}-{seed}", graph.model(), graph.feed)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("random")
    families = random_graphs.FAMILIES.items()
    return [case for family, count in families for case in write_family(root, family, count)]


def test_equal_to_onnx_runtime(target, folders):
    assert target.failures(folders[:: 3 if target.launcher else 1], "--threads", 3) == {}


def test_int8_gru_differs_only_by_the_rounding_of_its_state(target, tmp_path):
    folders = list(write_family(tmp_path, random_graphs.int8_gru, 6))
    assert target.failures(folders, "--threads", 3, "--spread", 0.01) == {}
