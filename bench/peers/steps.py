"""Time PyTorch's training step on the networks of bench/steps: steps.py FOLDER THREADS...

FOLDER holds their weights. After a line with the version, each line gives the variant, the network, the
threads and the seconds of the fastest step. Both variants are eager and use PyTorch's fused attention.
"tuned" adds fused AdamW, clipping by foreach, and images with their channels last.
"""

import sys
import time
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

TIMED_STEPS, RATE = 20, 1e-4
CONTEXT, LAYERS, HEADS, WIDTH, CHARACTERS = 64, 4, 4, 128, 65


class Attention(nn.Module):
    """torch.nn.MultiheadAttention's parameters, without the copies that its forward pass makes."""

    def __init__(self) -> None:
        super().__init__()
        self.in_proj_weight = nn.Parameter(torch.empty(3 * WIDTH, WIDTH))
        self.in_proj_bias = nn.Parameter(torch.empty(3 * WIDTH))
        self.out_proj = nn.Linear(WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        parts = functional.linear(x, self.in_proj_weight, self.in_proj_bias).split(WIDTH, 2)
        q, k, v = (part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in parts)
        return self.out_proj(
            functional.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2)
        )


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.attention, self.norm2 = nn.LayerNorm(WIDTH), Attention(), nn.LayerNorm(WIDTH)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attention(self.norm1(x))
        return x + self.mlp(self.norm2(x))


class Transformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.characters, self.positions = nn.Embedding(CHARACTERS, WIDTH), nn.Parameter(torch.empty(CONTEXT, WIDTH))
        self.blocks = nn.Sequential(*(Block() for _ in range(LAYERS)))
        self.norm, self.head = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, CHARACTERS)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.head(self.norm(self.blocks(self.characters(tokens) + self.positions)))


def adamw(network: nn.Module, beta2: float, decay: float, tuned: bool) -> torch.optim.Optimizer:
    matrices = {"params": [p for p in network.parameters() if p.dim() > 1], "weight_decay": decay}
    vectors = {"params": [p for p in network.parameters() if p.dim() == 1], "weight_decay": 0.0}
    return torch.optim.AdamW([matrices, vectors], RATE, betas=(0.9, beta2), fused=tuned or None)


def cnn_step(weights: dict[str, Tensor], tuned: bool) -> Callable[[], None]:
    layers: OrderedDict[str, nn.Module] = OrderedDict()
    for i, (inputs, outputs) in enumerate([(1, 32), (32, 64)], 1):
        layers[f"conv{i}"] = nn.Conv2d(inputs, outputs, 3, padding=1)
        layers[f"pool{i}"] = nn.Sequential(nn.MaxPool2d(2), nn.ReLU(inplace=True))
    layers["flatten"] = nn.Sequential(nn.Flatten(), nn.Dropout(0.25))
    layers["head"] = nn.Sequential(nn.Linear(7 * 7 * 64, 128), nn.ReLU(inplace=True), nn.Linear(128, 10))
    network = nn.Sequential(layers)
    network.load_state_dict(weights)
    images, labels = torch.randn(64, 1, 28, 28), torch.randint(10, (64,))
    if tuned:
        network, images = network.to(memory_format=torch.channels_last), images.to(memory_format=torch.channels_last)
    optimizer = adamw(network, 0.999, 0.05, tuned)

    def step() -> None:
        optimizer.zero_grad()
        functional.cross_entropy(network(images), labels, label_smoothing=0.1).backward()
        optimizer.step()

    return step


def transformer_step(weights: dict[str, Tensor], tuned: bool) -> Callable[[], None]:
    network = Transformer()
    network.load_state_dict(weights)
    tokens, following = torch.randint(CHARACTERS, (2, 12, CONTEXT))
    optimizer = adamw(network, 0.99, 0.1, tuned)

    def step() -> None:
        optimizer.zero_grad()
        functional.cross_entropy(network(tokens).flatten(0, 1), following.flatten()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=tuned or None)
        optimizer.step()

    return step


def seconds(step: Callable[[], None]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def main() -> None:
    print("version", torch.__version__, sep="\t")
    for threads in sys.argv[2:]:
        torch.set_num_threads(int(threads))
        for name, make in {"cnn": cnn_step, "transformer": transformer_step}.items():
            for variant in "default", "tuned":
                step = make(load_file(Path(sys.argv[1], name + ".safetensors")), variant == "tuned")
                print(variant, name, threads, min(seconds(step) for _ in range(TIMED_STEPS)), sep="\t")


if __name__ == "__main__":
    main()
