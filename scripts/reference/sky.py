"""Sky positions as text: each in every frame, and its separation from the one before."""

import numpy as np
from astropy.coordinates import SkyCoord

FRAMES = ["icrs", "fk5", "galactic"]


def cases(random):
    angles = [(0, 0), (359.9999, -0.5), (12, 89.99), (192.86, 27.1), (266.405, -28.936)]
    angles += zip(random.uniform(0, 360, 13), np.degrees(np.arcsin(random.uniform(-1, 1, 13))))
    previous = None
    for i, (around, up) in enumerate(angles):
        frame = FRAMES[i % 3]
        drawn = SkyCoord(around, up, unit="deg", frame=frame)
        style, unit = ("dms", "deg") if frame == "galactic" else ("hmsdms", ("hourangle", "deg"))
        texts = drawn.to_string(style, precision=4, **({"sep": ":"} if i % 2 else {})).split()
        point = SkyCoord(*texts, unit=unit, frame=frame)
        spherical = {name: point.transform_to(name).spherical for name in FRAMES}
        yield {
            "position": dict(zip(["l", "b"] if frame == "galactic" else ["ra", "dec"], texts), frame=frame),
            "frames": {name: [value.lat.deg, value.lon.deg] for name, value in spherical.items()},
            "separation": None if previous is None else previous.separation(point.transform_to(previous.frame)).deg,
        }
        previous = point
