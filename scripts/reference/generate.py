"""Writes the reference values in test/fixtures/reference, so that the tests themselves need no Python.

    micromamba create -p .cache/peers -c conda-forge python=3.12 scikit-learn scipy astropy mpmath geographiclib
    .cache/peers/bin/python scripts/reference/generate.py
"""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np

import analysis
import metrics
import models
import scalers
import sky

FOLDER = Path(__file__).parents[2] / "test" / "fixtures" / "reference"
SOURCES = ["numpy", "scipy", "scikit-learn", "astropy", "mpmath", "geographiclib"]


def plain(value):
    """JSON has no NaN or infinity, so they are written as the text that JavaScript's Number() reads."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, np.ndarray)):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        return plain(value.item())
    if isinstance(value, float) and not np.isfinite(value):
        return json.dumps(value)
    return value


def write(name, content):
    (FOLDER / f"{name}.json").write_text(content + "\n")


FOLDER.mkdir(parents=True, exist_ok=True)
write("versions", json.dumps({name: version(name) for name in SOURCES}, indent=2))
for module in (analysis, metrics, models, scalers, sky):
    lines = [json.dumps(plain(case), separators=(",", ":")) for case in module.cases(np.random.default_rng(1))]
    write(module.__name__, "[\n" + ",\n".join(lines) + "\n]")
