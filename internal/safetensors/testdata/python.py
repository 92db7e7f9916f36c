"""Writes python.safetensors with the reference library. Run it in this directory."""

import numpy as np
from safetensors.numpy import save_file

save_file(
    {
        "matrix": np.array([[1, 2, 3], [4, 5, -0.5]], np.float32),
        "scalar": np.array(0.1, np.float64),
        "empty": np.zeros((0, 3), np.float32),
    },
    "python.safetensors",
    {"made by": "Python"},
)
