"""Writes expected.json: what scikit-learn and SciPy make of small random problems.

Run from this folder: python expected.py
"""

import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, minimize
from sklearn.linear_model import SGDClassifier

Array: TypeAlias = NDArray[Any]
RANDOM = np.random.default_rng(1)


def with_ones(x: Array) -> Array:
    return np.hstack([x, np.ones((len(x), 1))])


def rules() -> dict[str, Any]:
    """Three epochs in order. scikit-learn also updates at a score of 0, so the start is away from 0."""
    x = RANDOM.normal(size=(40, 10)).round(2)
    classes = (x[:, 0] - x[:, 1] + RANDOM.normal(size=40) > 0.3).astype(int)
    weights = RANDOM.uniform(0.5, 2, size=40).round(1)
    start = RANDOM.normal(size=11).round(3)

    def fit(weighted: bool = False, **settings: Any) -> list[float]:
        model = SGDClassifier(penalty=None, fit_intercept=False, shuffle=False, max_iter=3, tol=None, **settings)
        model.fit(with_ones(x), classes, coef_init=start.copy(), sample_weight=weights if weighted else None)
        return [float(w) for w in model.coef_[0]]

    # Its step is eta0 * d, where Rosenblatt's is eta * (d - y): eta0 = 0.5 is eta = 0.25.
    constant: dict[str, Any] = {"learning_rate": "constant", "eta0": 0.5}
    return {
        "x": x.tolist(),
        "classes": classes.tolist(),
        "weights": weights.tolist(),
        "start": start.tolist(),
        "fitted": {
            "perceptron": fit(loss="perceptron", **constant),
            "averaged": fit(loss="perceptron", average=True, **constant),
            "margin": fit(loss="hinge", **constant),
            "weighted": fit(weighted=True, loss="perceptron", class_weight={0: 1, 1: 3}, **constant),
            "passive-aggressive": fit(loss="hinge", learning_rate="pa1", eta0=0.25),
        },
    }


def separation(rows: int, features: int) -> dict[str, Any]:
    """Random labels near the capacity of 2 rows a weight, so that either verdict is likely. Margin 0: not separable."""
    x = RANDOM.integers(-9, 10, size=(rows, features))
    classes = np.arange(rows) % 2
    z = with_ones(x) * (2 * classes - 1)[:, None]
    feasible = linprog(np.zeros(features + 1), A_ub=-z, b_ub=-np.ones(rows), bounds=(None, None))
    margin = 0.0
    if feasible.status == 0:
        constraint = {"type": "ineq", "fun": lambda v: z @ v - 1, "jac": lambda _: z}
        best = minimize(lambda v: v @ v, feasible.x, jac=lambda v: 2 * v, constraints=constraint, tol=1e-13)
        margin = float((z @ best.x).min() / np.linalg.norm(best.x))
    return {"x": x.tolist(), "classes": classes.tolist(), "margin": margin}


expected = {"rules": rules(), "separations": [separation(2 * n + 2, n) for n in [1, 2, 3, 4, 6, 9] * 4]}
Path("expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
