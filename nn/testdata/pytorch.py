"""Write what PyTorch computes for the networks of pytorch_test.go.

NAME.safetensors is a plain state dict. expected.safetensors holds, under "NAME/", the inputs, the outputs,
the loss, each gradient, and the weights after a few steps of training.
"""

import math
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

ROWS, STEPS, WARMUP, RATE, DECAY, CLIP = 3, 5, 2, 0.05, 0.1, 0.5

Tensors = dict[str, Tensor]
Forward = Callable[[], tuple[Tensor, Tensor]]
Case = tuple[nn.Module, Tensors, Forward]


def mlp() -> Case:
    network = nn.Sequential(nn.Linear(5, 7), nn.ReLU(), nn.Linear(7, 4), nn.ReLU(), nn.Linear(4, 2))
    x, y = torch.randn(ROWS, 5), torch.randn(ROWS, 2)
    return network, {"x": x, "y": y}, lambda: (network(x), functional.mse_loss(network(x), y))


def cnn() -> Case:
    head = nn.Sequential(nn.Linear(12, 5), nn.SiLU(), nn.Linear(5, 4))
    conv1, conv2 = nn.Conv2d(2, 4, 3, padding=1), nn.Conv2d(4, 3, 3, stride=2, padding=2, bias=False)
    x, classes = torch.randn(ROWS, 13, 11, 2), torch.randint(4, (ROWS,))

    def forward() -> tuple[Tensor, Tensor]:
        h = functional.max_pool2d(conv1(x.permute(0, 3, 1, 2)).relu(), 2)
        logits = head(functional.avg_pool2d(conv2(h).tanh(), 2).permute(0, 2, 3, 1).flatten(1))
        return logits, functional.cross_entropy(logits, classes, label_smoothing=0.1)

    return nn.ModuleDict({"conv1": conv1, "conv2": conv2, "head": head}), {"x": x, "classes": classes}, forward


def transformer() -> Case:
    length, width, words = 5, 6, 40
    embedding, norm = nn.Embedding(words, width), nn.LayerNorm(width)
    causal, plain = (nn.MultiheadAttention(width, heads, batch_first=True) for heads in (2, 3))
    block = nn.Sequential(nn.Linear(width, 8), nn.GELU(), nn.Linear(8, width))
    network = nn.ModuleDict({"words": embedding, "norm": norm, "causal": causal, "plain": plain, "mlp": block})
    positions = nn.Parameter(torch.empty(length, width))
    network.register_parameter("positions", positions)
    tokens, following = torch.randint(words, (2, ROWS, length))

    def forward() -> tuple[Tensor, Tensor]:
        x = embedding(tokens) + positions
        h = norm(x)
        x = x + causal(h, h, h, attn_mask=torch.ones(length, length, dtype=torch.bool).triu(1))[0]
        x = x + plain(x, x, x)[0]
        logits = (x + block(norm(x))) @ embedding.weight.T
        return logits, functional.cross_entropy(logits.flatten(0, 1), following.flatten())

    return network, {"tokens": tokens, "next": following}, forward


def arithmetic() -> Case:
    network = nn.ParameterDict({"a": torch.empty(4), "b": torch.empty(2, 1), "c": torch.empty(())})
    x, y = torch.randn(ROWS, 2, 4), torch.rand(ROWS, 2, 3)

    def forward() -> tuple[Tensor, Tensor]:
        h = (network["b"] - x * network["a"]) / (network["c"].exp() + 1)
        h = h * (h.pow(2).mean(-1, keepdim=True) + 0.1).pow(-0.5)
        h = torch.cat([h.softmax(-1).log(), h.sum(1, keepdim=True) * h.sigmoid()], -1)[..., 3:6]
        h = h - 0.5 * h.mean(0, keepdim=True)
        losses = functional.binary_cross_entropy_with_logits(h, y) + functional.huber_loss(h, y, delta=0.7)
        return h, losses + functional.l1_loss(y, h) + 0.01 * h.sum() + (h * h).mean()

    return network, {"x": x, "y": y}, forward


def train(network: nn.Module, forward: Forward) -> None:
    matrices = {"params": [p for p in network.parameters() if p.dim() > 1], "weight_decay": DECAY}
    vectors = {"params": [p for p in network.parameters() if p.dim() <= 1], "weight_decay": 0.0}
    optimizer = torch.optim.AdamW([matrices, vectors], betas=(0.8, 0.99))
    for step in range(STEPS):
        share = (
            (step + 1) / WARMUP if step < WARMUP else (1 + math.cos(math.pi * (step - WARMUP) / (STEPS - WARMUP))) / 2
        )
        for group in optimizer.param_groups:
            group["lr"] = RATE * share
        optimizer.zero_grad()
        forward()[1].backward()
        nn.utils.clip_grad_norm_(network.parameters(), CLIP)
        optimizer.step()


def stored(prefix: str, tensors: Tensors) -> Tensors:
    return {prefix + name: tensor.detach().float().contiguous().clone() for name, tensor in tensors.items()}


def main() -> None:
    torch.manual_seed(0)
    folder = Path(__file__).parent
    expected: Tensors = {}
    for make in mlp, cnn, transformer, arithmetic:
        name, (network, inputs, forward) = make.__name__, make()
        parameters: Tensors = dict(network.named_parameters())
        for p in parameters.values():
            nn.init.normal_(p, std=0.5)
        save_file(network.state_dict(), folder / f"{name}.safetensors")
        outputs, loss = forward()
        gradients = dict(zip(parameters, torch.autograd.grad(loss, list(parameters.values())), strict=True))
        expected |= stored(f"{name}/", inputs | {"outputs": outputs, "loss": loss})
        expected |= stored(f"{name}/gradient/", gradients)
        train(network, forward)
        expected |= stored(f"{name}/trained/", parameters)
    save_file(expected, folder / "expected.safetensors")


if __name__ == "__main__":
    main()
