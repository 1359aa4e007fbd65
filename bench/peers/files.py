"""pandas reading files. Run as a script, it saves the file that is named, in the form its name says."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = {"long": 1_000_000, "quoted": 300_000, "lines": 300_000, "book": 30_000}
READERS = {
    ".csv": pd.read_csv,
    ".jsonl": lambda path: pd.read_json(path, lines=True),
    ".parquet": pd.read_parquet,
    ".xlsx": pd.read_excel,
}


def save(path):
    random = np.random.default_rng(1)
    if path.stem == "wide":
        table = pd.DataFrame(random.poisson(3, (1000, 5000))).add_prefix("gene")
    else:
        values = random.standard_t(5, (ROWS[path.stem], 6)) * 3.0 ** np.arange(6)
        table = pd.DataFrame(values.round(3), columns=list("abcdef"))
        table["kind"] = random.choice(["alder", "birch", "elm"], len(table))
    if path.suffix == ".csv":
        table.to_csv(path, index=False, quoting=int(path.stem == "quoted"))
    elif path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        (table.to_parquet if path.suffix == ".parquet" else table.to_excel)(path, index=False)


def read():
    """Reads the one table in the harness's folder."""
    path = next(path for path in Path(sys.argv[2]).iterdir() if path.suffix in READERS)
    return lambda: READERS[path.suffix](path), lambda table: table.iloc[-100:, 1]


if __name__ == "__main__":
    save(Path(sys.argv[1]))
