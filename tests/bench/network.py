"""The engine against ONNX Runtime, on one thread: exactly, and with its 16-bit products."""

import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
import onnx
import onnxruntime
from context import Context, Table
from measure import run
from peers import rapidocr_models

RUNS = 9


def reference_graph() -> bytes:
    """With random weights, which take as long as trained ones."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "models" / "train"))
    from export import to_onnx
    from nets import Reference

    return to_onnx(Reference().eval(), int8=False).SerializeToString()


def compare(context: Context, folder: Path, model: bytes, shape: tuple[int, ...]) -> list[str]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    image = np.random.default_rng(0).uniform(-0.5, 0.5, shape).astype(np.float32)
    feed = {session.get_inputs()[0].name: image}
    (folder / "test_data_set_0").mkdir(parents=True)
    (folder / "model.onnx").write_bytes(model)
    for name, array in (("input", image), ("output", session.run(None, feed)[0])):
        tensor = onnx.numpy_helper.from_array(array)
        onnx.save_tensor(tensor, folder / "test_data_set_0" / f"{name}_0.pb")
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        session.run(None, feed)
        times.append(1000 * (time.perf_counter() - start))
    peer = median(times)
    cells = [" x ".join(map(str, shape)), f"{peer:.1f}"]
    for options in [], ["--rounded", "--spread", "1e-2"]:
        report = run([context.build / "onnx-check", "--bench", str(RUNS), *options, folder]).stdout
        ours = float(report.removeprefix(str(folder)).split()[0])
        cells += [f"{ours:.1f}", f"{peer / ours:.2f}"]
    return cells


def engine_row(context: Context) -> Table:
    detector, recognizer = (next(rapidocr_models().glob(f"*_{n}_*.onnx")) for n in ("det", "rec"))
    cases = (
        ("Reference recogniser", reference_graph(), (8, 1, 64, 800)),
        ("PP-OCRv6 small detector", detector.read_bytes(), (1, 3, 736, 736)),
        ("PP-OCRv6 small recogniser", recognizer.read_bytes(), (1, 3, 48, 320)),
    )
    return Table(
        f"Milliseconds for a float32 network, beside ONNX Runtime {onnxruntime.__version__}",
        [
            "Network",
            "Input",
            "ONNX Runtime",
            "Exact",
            "Times as fast",
            "As ocr runs it",
            "Times as fast",
        ],
        [
            [name, *compare(context, context.scratch / str(i), model, shape)]
            for i, (name, model, shape) in enumerate(cases)
        ],
    )
