"""Builds small ONNX graphs, and writes them as test cases with ONNX Runtime's answers."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

onnxruntime.set_default_logger_severity(4)


class Graph:
    """Operators are methods: graph.Relu(x). An array among their inputs becomes a constant."""

    def __init__(self, seed=0, opset=17):
        self.random = np.random.default_rng(seed)
        self.opset = opset
        self.nodes, self.constants, self.feed = [], [], {}

    def normal(self, *shape, scale=1.0):
        return (scale * self.random.standard_normal(shape)).astype(np.float32)

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def between(self, low, high, count=None):
        """From low to high, both included."""
        return np.asarray(self.random.integers(low, high + 1, count)).tolist()

    def input(self, array):
        name = f"input{len(self.feed)}"
        self.feed[name] = np.asarray(array)
        return name

    def name_of(self, value):
        if value is None or isinstance(value, str):
            return value or ""
        name = f"constant{len(self.constants)}"
        array = np.float32(value) if isinstance(value, float) else value
        self.constants.append(numpy_helper.from_array(np.asarray(array), name))
        return name

    def __getattr__(self, op):
        def add(*inputs, outputs=1, **attributes):
            names = [f"{op}{len(self.nodes)}_{i}" for i in range(outputs)]
            inputs = [self.name_of(value) for value in inputs]
            self.nodes.append(helper.make_node(op, inputs, names, **attributes))
            return names if outputs > 1 else names[0]

        return add

    def model(self, *outputs):
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in self.feed.items()
        ]
        outputs = [onnx.ValueInfoProto(name=name) for name in outputs or self.nodes[-1].output]
        graph = helper.make_graph(self.nodes, "case", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid("ai.onnx.ml", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)


def oracle(model, feed):
    """Without rewrites, so that each operator is computed as the graph spells it."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feed)


def write_case(folder, model, *feeds, expected=None):
    """A data set for each feed. `expected` stands in for ONNX Runtime."""
    folder.mkdir(parents=True)
    onnx.save(model, folder / "model.onnx")
    for number, feed in enumerate(feeds):
        data = folder / f"test_data_set_{number}"
        data.mkdir()
        outputs = oracle(model, feed) if expected is None else expected
        for stem, arrays in (("input", feed.values()), ("output", outputs)):
            for i, array in enumerate(arrays):
                onnx.save_tensor(numpy_helper.from_array(array), data / f"{stem}_{i}.pb")
    return folder
