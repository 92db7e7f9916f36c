"""Score peers, at their defaults, on a folder of benchmark tables.

Prints a line for each fit: table, split, peer, error (error rate or RMSE), log loss, seconds.
The split is "test", or "fold0" to "fold4": every fifth row of the training file, held out.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

FOLDS = 5
PEERS = ("catboost", "lightgbm", "xgboost", "random_forest", "sklearn_mlp", "linear")


def splits(folder: Path, folds: bool, rows: int | None) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    def read(part: str) -> pd.DataFrame:
        return pd.read_csv(folder / f"{part}.csv.gz", keep_default_na=False, na_values=[""])

    train = read("train")
    if not folds:
        yield "test", train[:rows].copy(), read("test")
        return
    for fold in range(FOLDS):
        held = np.arange(len(train)) % FOLDS == fold
        # Each fold takes another run of rows, so that small samples do not overlap.
        yield f"fold{fold}", train[~held][fold * (rows or 0) :][:rows].copy(), train[held].copy()


def mark_categories(train: pd.DataFrame, test: pd.DataFrame) -> list[str]:
    """Give text columns the category type, in place, and return their names."""
    train.columns = test.columns = [f"c{i}" for i in range(train.shape[1])]
    names = [name for name in train if not pd.api.types.is_numeric_dtype(train[name])]
    for name in names:
        kind = pd.CategoricalDtype(sorted({*train[name].dropna(), "(missing)"}))
        for frame in (train, test):
            frame[name] = frame[name].where(frame[name].isin(kind.categories), "(missing)").astype(kind)
    return names


def scikit_learn(peer: str, numbers: list[str], categories: list[str], regression: bool) -> Any:
    from sklearn.compose import TransformedTargetRegressor, make_column_transformer
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    encode = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
    )
    if peer == "random_forest":
        model = (RandomForestRegressor if regression else RandomForestClassifier)(random_state=0, n_jobs=-1)
    elif peer == "linear":
        model = Ridge() if regression else LogisticRegression(max_iter=1000)
    elif regression:
        network = MLPRegressor(random_state=0, early_stopping=True)
        model = TransformedTargetRegressor(network, transformer=StandardScaler())
    else:
        model = MLPClassifier(random_state=0, early_stopping=True)
    return make_pipeline(encode, model)


def build(peer: str, numbers: list[str], categories: list[str], regression: bool) -> Any:
    if peer == "lightgbm":
        from lightgbm import LGBMClassifier, LGBMRegressor

        return (LGBMRegressor if regression else LGBMClassifier)(verbose=-1)
    if peer == "xgboost":
        from xgboost import XGBClassifier, XGBRegressor

        return (XGBRegressor if regression else XGBClassifier)(enable_categorical=True)
    if peer == "catboost":
        from catboost import CatBoostClassifier, CatBoostRegressor

        model = CatBoostRegressor if regression else CatBoostClassifier
        return model(cat_features=categories, verbose=0, allow_writing_files=False)
    return scikit_learn(peer, numbers, categories, regression)


def measure(
    peer: str, train: pd.DataFrame, test: pd.DataFrame, target: str, regression: bool
) -> tuple[float, float, float]:
    """Return the error, the log loss (NaN for regression) and the seconds that fitting took."""
    y, truth = train.pop(target), test.pop(target)
    if not regression:
        code = {label: i for i, label in enumerate(sorted(set(y)))}
        y, truth = y.map(code), truth.map(code).fillna(len(code)).astype(int)
    categories = mark_categories(train, test)
    model = build(peer, [name for name in train if name not in categories], categories, regression)
    start = time.perf_counter()
    model.fit(train, y.to_numpy())
    seconds = time.perf_counter() - start
    if regression:
        return float(np.sqrt(np.mean((model.predict(test) - truth) ** 2))), float("nan"), seconds
    # The added column is the probability of a class that training never saw.
    probabilities = np.pad(model.predict_proba(test), ((0, 0), (0, 1)))
    chosen = np.clip(probabilities[np.arange(len(truth)), truth], 1e-15, 1)
    return float(np.mean(probabilities.argmax(1) != truth)), float(-np.log(chosen).mean()), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("names", nargs="*", help="tables to score; all by default")
    parser.add_argument("--folds", action="store_true", help="score five folds of the training file")
    parser.add_argument("--rows", type=int, help="train on this many rows")
    args = parser.parse_intermixed_args()
    warnings.filterwarnings("ignore")
    for entry in pd.read_csv(args.tables / "index.tsv", sep="\t", quoting=3).itertuples():
        if args.names and entry.name not in args.names:
            continue
        for split, train, test in splits(args.tables / entry.name, args.folds, args.rows):
            error, log_loss, seconds = measure(args.peer, train, test, entry.target, entry.task == "regression")
            print(f"{entry.name}\t{split}\t{args.peer}\t{error:.6g}\t{log_loss:.6g}\t{seconds:.3f}", flush=True)


if __name__ == "__main__":
    main()
