"""Times one Python contender.

The named function takes the matrices as keyword arguments, does its imports and conversions, and returns
`run`, or `run, answer`. Only `run()` is timed; `answer(result)` turns its result into a list of numbers.
"""

import importlib
import json
import resource
import sys
import time
from pathlib import Path

import numpy as np

target, folder = sys.argv[1:]
module, function = target.split(".py:")
sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))

matrices = {
    shape["name"]: np.fromfile(Path(folder, shape["name"] + ".bin"), shape["type"]).reshape(shape["rows"], shape["columns"])
    for shape in json.loads(Path(folder, "shapes.json").read_text())
}
made = getattr(importlib.import_module(module), function)(**matrices)
run, answer = made if isinstance(made, tuple) else (made, lambda result: [])

times, first = [], None
# The rule of wantsAnotherRun in contenders.js.
while sum(times) < 6 if len(times) < 5 else len(times) < 200 and sum(times) < 1 / 3:
    start = time.perf_counter()
    result = run()
    times.append(time.perf_counter() - start)
    if first is None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        first = {"peakBytes": peak, "answer": np.asarray(answer(result), float).ravel().tolist()}
    del result
print(json.dumps({"seconds": min(times), "firstSeconds": times[0], **first}))
