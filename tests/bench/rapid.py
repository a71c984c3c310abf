"""Reads images with RapidOCR on one thread: rapid.py MODEL_FOLDER IMAGE...

Prints JSON with each image's text and the CPU seconds for all of them. Starting Python and loading
the models are not counted, which favours RapidOCR.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np
from rapidocr import RapidOCR


def main() -> None:
    folder, *images = map(Path, sys.argv[1:])
    cv2.setNumThreads(1)
    paths = {
        f"{part}.model_path": str(next(folder.glob(f"*_{part.lower()}*.onnx")))
        for part in ("Det", "Cls", "Rec")
    }
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params={"Global.log_level": "critical", **paths, **threads})
    # It loads each model when it first needs it.
    sample = np.full((64, 256, 3), 255, np.uint8)
    engine(cv2.putText(sample, "warm up", (8, 44), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2))
    start = time.process_time()
    texts = ["\n".join(getattr(engine(image), "txts", None) or ()) for image in images]
    json.dump({"seconds": time.process_time() - start, "texts": texts}, sys.stdout)


if __name__ == "__main__":
    main()
