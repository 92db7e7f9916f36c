"""Write pytorch.json: a small network before and after ten steps of each optimiser in PyTorch."""

import json
import math
from collections.abc import Callable
from pathlib import Path

import torch
from torch.nn import functional

ROWS, COLUMNS, WAVES, HIDDEN, CLASSES = 6, 2, 2, 5, 3
RATE, MOMENTUM, DECAY = 0.05, 0.9, 0.1

Tensors = dict[str, torch.Tensor]


def loss(p: Tensors, x: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
    waves = torch.cos(2 * math.pi * p["waves"][..., 0] * x[..., None] + p["waves"][..., 1])
    embedded = torch.einsum("rcw,cwe->rce", waves, p["waves"][..., 2:]).flatten(1)
    h = functional.silu((torch.cat([x, embedded], 1) * p["scale"]) @ p["w0"] + p["b0"])
    h = functional.relu(h @ p["w1"] + p["b1"])
    return functional.cross_entropy(h @ p["w2"] + p["b2"], classes, label_smoothing=0.1)


def flat(tensors: Tensors) -> dict[str, list[float]]:
    return {name: [round(x, 6) for x in t.flatten().tolist()] for name, t in tensors.items()}


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    shapes = {"waves": (COLUMNS, WAVES, 5), "scale": (4 * COLUMNS,), "w0": (4 * COLUMNS, HIDDEN), "b0": (HIDDEN,)}
    shapes |= {"w1": (HIDDEN, HIDDEN), "b1": (HIDDEN,), "w2": (HIDDEN, CLASSES), "b2": (CLASSES,)}
    start = {name: (torch.randn(shape) / 2).round(decimals=2) for name, shape in shapes.items()}
    x, classes = torch.randn(ROWS, COLUMNS).round(decimals=2), torch.arange(ROWS) % CLASSES
    optimizers: dict[str, Callable[[list[torch.Tensor]], torch.optim.Optimizer]] = {
        "sgd": lambda p: torch.optim.SGD(p, RATE, momentum=MOMENTUM, weight_decay=DECAY),
        "nesterov": lambda p: torch.optim.SGD(p, RATE, momentum=MOMENTUM, weight_decay=DECAY, nesterov=True),
        "adam": lambda p: torch.optim.Adam(p, RATE, betas=(MOMENTUM, 0.95), weight_decay=DECAY),
        "adamw": lambda p: torch.optim.AdamW(p, RATE, betas=(MOMENTUM, 0.95), weight_decay=DECAY),
    }
    results = {"start": flat(start | {"x": x, "classes": classes, "weights": torch.ones(ROWS)})}
    for name, make in optimizers.items():
        p = {key: value.clone().requires_grad_() for key, value in start.items()}
        optimizer = make(list(p.values()))
        for _ in range(10):
            optimizer.zero_grad()
            loss(p, x, classes).backward()
            optimizer.step()
        results[name] = flat(p)
    Path(__file__).with_suffix(".json").write_text(json.dumps(results, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
