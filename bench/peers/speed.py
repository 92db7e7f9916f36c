"""Time a peer on one thread, and print a line for each piece of work: its name, and its seconds.

jax          an epoch of ReLU, Adam and cross-entropy, compiled whole
torch        the same, eager, with fused Adam
onnxruntime  one row, with the input bound ahead
openblas     NumPy's float32 matrix product
pandas       reading the CSV file that follows (on every core that pandas cares to use)

The first line names the version. A figure is the best of several rounds of about a tenth of a second.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
from itertools import pairwise
from typing import Any

ROWS = 8192
ROUNDS, ROUND_SECONDS = 8, 0.1
NETWORKS = [((32, 64, 64, 2), 32), ((32, 256, 256, 256, 2), 256), ((784, 256, 128, 10), 128)]
PRODUCTS = [(256, 256, 256), (128, 784, 256), (1024, 1024, 1024)]

Work = Iterator[tuple[str, Callable[[], object]]]


def best_seconds(work: Callable[[], object]) -> float:
    def mean(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        return (time.perf_counter() - start) / calls

    work()
    calls = max(1, int(ROUND_SECONDS / mean(1)))
    return min(mean(calls) for _ in range(ROUNDS))


def name(sizes: tuple[int, ...], between: str = "-") -> str:
    return between.join(map(str, sizes))


def torch_epoch(sizes: tuple[int, ...], batch: int) -> Callable[[], None]:
    import torch

    torch.set_num_threads(1)
    layers = [m for a, b in pairwise(sizes) for m in (torch.nn.Linear(a, b), torch.nn.ReLU())]
    network = torch.nn.Sequential(*layers[:-1])
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    x, y = torch.randn(ROWS, sizes[0]), torch.randint(sizes[-1], (ROWS,))

    def epoch() -> None:
        for rows in torch.randperm(ROWS).split(batch):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
            optimizer.step()

    return epoch


def jax_epoch(sizes: tuple[int, ...], batch: int) -> Callable[[], object]:
    import jax
    import numpy as np
    import optax

    def loss(layers: Any, x: Any, y: Any) -> Any:
        for w, b in layers[:-1]:
            x = jax.nn.relu(x @ w + b)
        return optax.softmax_cross_entropy_with_integer_labels(x @ layers[-1][0] + layers[-1][1], y).mean()

    @jax.jit
    def epoch(state: Any, batches: Any, x: Any, y: Any) -> Any:
        def step(state: Any, rows: Any) -> tuple[Any, None]:
            layers, moments = state
            updates, moments = adam.update(jax.grad(loss)(layers, x[rows], y[rows]), moments)
            return (optax.apply_updates(layers, updates), moments), None

        return jax.lax.scan(step, state, batches)[0]

    adam = optax.adam(1e-3)
    layers = [(np.random.randn(a, b) / a**0.5, np.zeros(b)) for a, b in pairwise(sizes)]
    data = np.random.randn(ROWS, sizes[0]), np.random.randint(sizes[-1], size=ROWS)
    layers, batches, (x, y) = jax.device_put((layers, np.random.permutation(ROWS).reshape(-1, batch), data))
    state = layers, adam.init(layers)
    return lambda: jax.block_until_ready(epoch(state, batches, x, y))


def onnx_row(sizes: tuple[int, ...]) -> Callable[[], object]:
    import numpy as np
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    nodes, weights, value = [], [], "x"
    for i, (a, b) in enumerate(pairwise(sizes)):
        for key, shape in ((f"w{i}", (a, b)), (f"b{i}", (b,))):
            weights.append(numpy_helper.from_array(np.random.randn(*shape).astype("float32"), key))
        nodes.append(helper.make_node("Gemm", [value, f"w{i}", f"b{i}"], [f"v{i}"]))
        nodes.append(helper.make_node("Softmax" if i == len(sizes) - 2 else "Relu", [f"v{i}"], [value := f"h{i}"]))
    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, sizes[0]])]
    outputs = [helper.make_tensor_value_info(value, TensorProto.FLOAT, [1, sizes[-1]])]
    graph = helper.make_graph(nodes, "mlp", inputs, outputs, weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    binding.bind_cpu_input("x", np.random.randn(1, sizes[0]).astype("float32"))
    binding.bind_output(value)
    return lambda: session.run_with_iobinding(binding)


def product(m: int, k: int, n: int, form: str) -> Callable[[], object]:
    import numpy as np

    def matrix(rows: int, columns: int, transposed: bool) -> Any:
        return np.asarray(np.random.randn(rows, columns), "float32", order="F" if transposed else "C")

    a, b, c = matrix(m, k, form[0] == "T"), matrix(k, n, form[1] == "T"), matrix(m, n, False)
    return lambda: np.matmul(a, b, out=c)


def work_of(peer: str) -> Work:
    if peer == "pandas":
        import pandas as pd

        yield "csv", lambda: pd.read_csv(sys.argv[2])
        return
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    if peer == "openblas":
        for sizes in PRODUCTS:
            yield from ((f"{name(sizes, 'x')} {form}", product(*sizes, form)) for form in ("NN", "NT", "TN"))
    elif peer == "onnxruntime":
        yield from ((name(layers), onnx_row(layers)) for layers, _ in NETWORKS)
    else:
        epoch = {"jax": jax_epoch, "torch": torch_epoch}[peer]
        yield from ((name(layers), epoch(layers, batch)) for layers, batch in NETWORKS)


def version_of(peer: str) -> str:
    if peer != "openblas":
        return version(peer)
    import ctypes

    describe = ctypes.CDLL(f"{sys.prefix}/lib/libopenblas.so.0").openblas_get_config
    describe.restype = ctypes.c_char_p
    return str(describe().decode().split()[1])


def main() -> None:
    for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # these would hold OpenBLAS back
        os.environ.pop(setting, None)
    seconds = {key: best_seconds(work) for key, work in work_of(sys.argv[1])}
    print(f"version\t{version_of(sys.argv[1])}")
    for key, value in seconds.items():
        print(f"{key}\t{value:.6g}")


if __name__ == "__main__":
    main()
