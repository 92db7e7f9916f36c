"""Writes the files of this folder with PyArrow, so that the reader is tested against another writer."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

moment = dt.datetime(1969, 12, 31, 12, 30, 1, 500000, dt.UTC)
table = pa.table(
    {
        "half": pa.array(np.array([0.5, -2], np.float16)),
        "single": pa.array([0.1, None], pa.float32()),
        "id": pa.array([2**64 - 1, 2**64 - 2], pa.uint64()),
        "count": pa.array([2**32 - 1, 0], pa.uint32()),
        "money": pa.array([Decimal("-1.25"), Decimal("1234.50")], pa.decimal128(10, 2)),
        "day": [dt.date(1960, 2, 3), None],
        "moment": pa.array([moment, None], pa.timestamp("ns", "UTC")),
        "clock": [dt.time(1, 2, 3), None],
        "flag": [True, False],
        "plan": pa.array(["pro", None]).dictionary_encode(),
        "tags": [["a"], []],
        "place": [None, {"city": "Oslo"}],
        "nothing": [None, None],
    }
)
pq.write_table(table, "arrow.parquet", store_schema=False, write_statistics=False)
pq.write_table(
    table,
    "spark.parquet",
    store_schema=False,
    write_statistics=False,
    compression="zstd",
    data_page_version="2.0",
    row_group_size=1,
    use_deprecated_int96_timestamps=True,
)
