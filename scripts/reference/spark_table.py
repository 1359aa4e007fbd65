"""Writes test/fixtures/spark.parquet: the column types that JSON, by which Spark hands Parquet over, could distort."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 40
random = np.random.default_rng(1)
table = pa.table(
    {
        "id": 5853498713190525696 + np.arange(ROWS),
        "kind": random.choice(["007", 'a "b"\tc', "two\nlines"], ROWS),
        "x.1 `y`": random.normal(size=ROWS).astype("float32"),
        "1970": pa.array(random.normal(size=ROWS), mask=np.arange(ROWS) == 3),
        "1960": random.integers(0, 9, ROWS).astype(float),
        "vector": pa.array(list(random.normal(size=(ROWS, 2)).astype("float32"))),
    }
)
pq.write_table(table, Path(__file__).parents[2] / "test" / "fixtures" / "spark.parquet", store_schema=False)
