"""Run a linear peer on a LIBSVM file, and print its version and one figure, parted by a tab.

error MODEL TRAIN TEST     scikit-learn's test error, for the model "perceptron" or "averaged"
memory FORM ORDER FILE     its Perceptron's least seconds for ten epochs: "sparse" or "dense", "fixed" or "shuffled"
sklearn EPOCHS FILE        its seconds from the file to a saved averaged model
vw EPOCHS FILE             Vowpal Wabbit's, with the hinge loss, from a copy in its own format that is made first

Starting Python and importing the peer are never timed.
"""

import pickle
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def load(path: str, features: int | None = None) -> tuple[Any, Any]:
    from sklearn.datasets import load_svmlight_file

    x, y = load_svmlight_file(path, n_features=features, zero_based=False)
    x.indices, x.indptr = x.indices.astype("int32"), x.indptr.astype("int32")  # its SGD takes no others
    return x, y


def rule(model: str, **options: Any) -> Any:
    from sklearn.linear_model import SGDClassifier

    return SGDClassifier(
        loss="perceptron", penalty=None, learning_rate="constant", eta0=1, average=model == "averaged", **options
    )


def error(model: str, train: str, test: str) -> float:
    x, y = load(train)
    return float(1 - rule(model, random_state=0).fit(x, y).score(*load(test, x.shape[1])))


def memory(form: str, order: str, path: str) -> float:
    from sklearn.linear_model import Perceptron

    x, y = load(path)
    x = x.toarray() if form == "dense" else x
    peer = Perceptron(max_iter=10, tol=None, shuffle=order == "shuffled")
    return min(seconds(lambda: peer.fit(x, y)) for _ in range(30))


def sklearn(epochs: str, path: str) -> float:
    import sklearn.datasets  # noqa: F401

    peer = rule("averaged", max_iter=int(epochs), tol=None)
    return seconds(lambda: Path(path + ".pickle").write_bytes(pickle.dumps(peer.fit(*load(path)))))


def vw(epochs: str, path: str) -> float:
    from vowpalwabbit import Workspace

    copy = Path(path + ".vw")
    if not copy.exists():
        with open(path) as lines, copy.open("w") as out:
            out.writelines(line.replace(":1 ", " ").replace(" ", " | ", 1) for line in lines)
    arguments = ["--quiet", "--loss_function", "hinge", "-d", str(copy), "-f", path + ".model"]
    if int(epochs) > 1:
        arguments += ["--passes", epochs, "--holdout_off", "--cache", "--kill_cache"]
    return seconds(lambda: Workspace(arg_list=arguments).finish())


if __name__ == "__main__":
    jobs: dict[str, Callable[..., float]] = {"error": error, "memory": memory, "sklearn": sklearn, "vw": vw}
    figure = jobs[sys.argv[1]](*sys.argv[2:])
    print(version("vowpalwabbit" if sys.argv[1] == "vw" else "scikit-learn"), figure, sep="\t")
