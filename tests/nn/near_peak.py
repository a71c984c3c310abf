"""Prints how near the main kernels come to the processor's peak: python tests/nn/near_peak.py"""

import os
import subprocess
import tempfile
from pathlib import Path

from cases import Graph, write_case
from random_graphs import int8_weights, quantized

CHECK = Path(__file__).resolve().parents[2] / os.environ.get("BUILD", "build") / "onnx-check"
ROUNDS = 15


def conv(g: Graph, int8: bool, inputs: int, outputs: int, size: int, stride: int) -> int:
    """This and `gru` return the multiply-adds of the direct method."""
    x, shape = g.input(g.normal(1, inputs, 8 * stride, 240 * stride)), (outputs, inputs, size, size)
    x, w = (quantized(g, x, 1 / 32, 0), int8_weights(g, shape)) if int8 else (x, g.normal(*shape))
    y = g.Relu(g.Conv(x, w, pads=[size // 2] * 4, strides=[stride] * 2))
    if int8:
        quantized(g, y, 1 / 32, 0)
    return 8 * 240 * inputs * outputs * size**2


def gru(g: Graph, int8: bool, rows: int, hidden: int) -> int:
    x, shapes = (
        g.input(g.normal(100, rows, 2 * hidden)),
        [(2, 3 * hidden, n * hidden) for n in (2, 1)],
    )
    if int8:
        x = quantized(g, x, 1 / 32, 128)
        weights = [g.Reshape(int8_weights(g, (6 * hidden, shape[2])), shape) for shape in shapes]
    else:
        weights = [g.normal(*shape, scale=0.05) for shape in shapes]
    g.GRU(x, *weights, direction="bidirectional", hidden_size=hidden, linear_before_reset=1)
    return 100 * rows * 18 * hidden**2


LAYERS = {
    "int8 3x3, stride 2, 32 to 64 channels": (conv, True, 32, 64, 3, 2),
    "int8 3x3, 64 channels (Winograd)": (conv, True, 64, 64, 3, 1),
    "int8 GRU, 6 lines, hidden size 96": (gru, True, 6, 96),
    "float32 1x1, 192 to 384 channels": (conv, False, 192, 384, 1, 1),
    "float32 3x3, 128 channels (Winograd)": (conv, False, 128, 128, 3, 1),
    "float32 GRU, 8 lines, hidden size 256": (gru, False, 8, 256),
}


def lines_of(isa: str, *args: str | Path) -> list[list[str]]:
    done = subprocess.check_output([CHECK, *args], env=os.environ | {"OCR_ISA": isa}, text=True)
    return [line.split() for line in done.splitlines()]


def milliseconds(isa: str, folder: Path) -> float:
    lines = lines_of(isa, "--bench", "10", "--profile", "--spread", "0.02", folder)
    return next(float(words[0]) for words in lines if words[2:3] in (["Conv"], ["GRU"]))


def main() -> None:
    peaks: dict[tuple[str, str], float] = {}
    for _ in range(ROUNDS):
        for isa, kind, rate, _unit in lines_of("", "--peak"):
            peaks[isa, kind] = max(peaks.get((isa, kind), 0), float(rate))
    print(", ".join(f"{isa} {kind} {rate:.0f}" for (isa, kind), rate in peaks.items()), "GMAC/s")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (build, *arguments) in LAYERS.items():
            graph = Graph()
            work = build(graph, *arguments)
            folder = write_case(Path(scratch) / name.replace(" ", ""), graph.model(), graph.feed)
            cells = []
            for (isa, kind), peak in peaks.items():
                if name.startswith(kind):
                    rate = work / min(milliseconds(isa, folder) for _ in range(ROUNDS)) / 1e6
                    cells.append(f"{isa} {rate:.0f} ({rate / peak:.0%})")
            print(name, *cells, sep=" | ")


if __name__ == "__main__":
    main()
