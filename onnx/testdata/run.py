"""Checks each NAME.onnx in a folder, runs it in ONNX Runtime on NAME.in.json, and writes NAME.out.json."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def run(path: Path) -> None:
    onnx.checker.check_model(str(path), full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    columns = json.loads(path.with_suffix(".in.json").read_text(encoding="utf-8"))
    feed = {}
    for wanted in session.get_inputs():
        assert wanted.shape == ["N", 1], wanted
        kind = {"tensor(string)": object, "tensor(double)": np.float64}[wanted.type]
        feed[wanted.name] = np.array(columns[wanted.name], dtype=kind).reshape(-1, 1)
    assert feed.keys() == columns.keys()

    outputs = session.run(None, feed)
    alone = session.run(None, {name: column[:1] for name, column in feed.items()})
    assert [output.shape for output in alone] == [(1, *output.shape[1:]) for output in outputs]
    names = [output.name for output in session.get_outputs()]
    result = {name: output.tolist() for name, output in zip(names, outputs, strict=True)}
    path.with_suffix(".out.json").write_text(json.dumps(result), encoding="utf-8")


if __name__ == "__main__":
    for model in sorted(Path(sys.argv[1]).glob("*.onnx")):
        print(model.name, flush=True)
        run(model)
