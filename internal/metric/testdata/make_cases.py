"""Write cases.json: scikit-learn's scores on small cases with ties and weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

ROWS = 40


def calibration_error(outcome: np.ndarray, probability: np.ndarray, weights: np.ndarray) -> float:
    # calibration_curve takes no weights, so rows are repeated: every weight here is a multiple of a half.
    repeats = (2 * weights).astype(int)
    outcome, probability = np.repeat(outcome, repeats), np.repeat(probability, repeats)
    observed, predicted = calibration_curve(outcome, probability, n_bins=10)
    counts = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], probability))
    return float(np.average(np.abs(observed - predicted), weights=counts[counts > 0]))


def classification(rng: np.random.Generator, classes: int, weights: np.ndarray) -> dict[str, Any]:
    actual = rng.permutation(np.arange(ROWS) % classes)
    leaning = 1 + np.eye(classes)[actual]
    probabilities = np.array([rng.multinomial(8, p / p.sum()) for p in leaning]) / 8  # eighths make many ties
    predicted = probabilities.argmax(1)
    weighted = {"sample_weight": weights}
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(actual, predicted, **weighted)
    case = {
        "actual": actual.tolist(),
        "predicted": predicted.tolist(),
        "probabilities": probabilities.tolist(),
        "weights": weights.tolist(),
        "matrix": metrics.confusion_matrix(actual, predicted, **weighted).tolist(),
        "precision": precision.tolist(),
        "recall": recall.tolist(),
        "f1": f1.tolist(),
    }
    scores = {
        "error rate": metrics.zero_one_loss(actual, predicted, **weighted),
        "macro F1": metrics.f1_score(actual, predicted, average="macro", **weighted),
        "balanced accuracy": metrics.balanced_accuracy_score(actual, predicted, **weighted),
        "log loss": metrics.log_loss(actual, probabilities, **weighted),
    }
    if classes == 2:
        positive = probabilities[:, 1]
        scores["AUC"] = metrics.roc_auc_score(actual, positive, **weighted)
        scores["calibration error"] = calibration_error(actual, positive, weights)
        scores["best F1"] = max(metrics.f1_score(actual, positive >= t, **weighted) for t in positive)
    else:
        scores["AUC"] = metrics.roc_auc_score(actual, probabilities, multi_class="ovr", **weighted)
        scores["calibration error"] = calibration_error(actual == predicted, probabilities.max(1), weights)
    return case | {"scores": scores}


def regression(rng: np.random.Generator, offset: float, weights: np.ndarray) -> dict[str, Any]:
    actual = offset + rng.normal(size=ROWS).round(1)
    predicted = actual + rng.normal(size=ROWS).round(1) / 2
    scores = {
        "RMSE": metrics.root_mean_squared_error(actual, predicted, sample_weight=weights),
        "MAE": metrics.mean_absolute_error(actual, predicted, sample_weight=weights),
        "R2": metrics.r2_score(actual, predicted, sample_weight=weights),
    }
    return {"actual": actual.tolist(), "predicted": predicted.tolist(), "weights": weights.tolist(), "scores": scores}


def main() -> None:
    rng = np.random.default_rng(1)
    weightings = [np.ones(ROWS), rng.integers(0, 7, ROWS) / 2]
    cases = {
        "classification": [classification(rng, classes, w) for classes in (2, 4) for w in weightings],
        "regression": [regression(rng, offset, w) for offset in (0, 1e6) for w in weightings],
    }
    Path(__file__).with_name("cases.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
