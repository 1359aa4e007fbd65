export const FRAMES = ["icrs", "fk5", "galactic"] as const;
/** "fk5" is at the equinox J2000. */
export type Frame = (typeof FRAMES)[number];

/** Latitude and longitude, or declination and right ascension, in degrees. */
export type Angles = [number, number];

const RADIANS = Math.PI / 180;
const MILLIARCSECOND = 1 / 3_600_000;
const [X, Y, Z] = [0, 1, 2];

/** A turn of the coordinate axes, in the plane of axes i and j. */
type Turn = Record<"i" | "j" | "cos" | "sin", number>;

function about(axis: number, degrees: number): Turn {
  return { i: (axis + 1) % 3, j: (axis + 2) % 3, cos: Math.cos(degrees * RADIANS), sin: Math.sin(degrees * RADIANS) };
}

// The frame bias of USNO Circular 179, and the galactic pole and origin in FK5: the figures that astropy uses.
const TO_FK5 = [about(Z, -22.9 * MILLIARCSECOND), about(Y, 9.1 * MILLIARCSECOND), about(X, 19.9 * MILLIARCSECOND)];
const FROM_ICRS: Record<Frame, Turn[]> = {
  icrs: [],
  fk5: TO_FK5,
  galactic: [
    ...TO_FK5,
    about(Z, 192.8594812065348),
    about(Y, 90 - 27.12825118085622),
    about(Z, 180 - 122.9319185680026),
  ],
};

/** A longitude that had to be computed is from 0 up to 360. */
export function changeFrame(angles: Angles, from: Frame, to: Frame): Angles {
  if (from === to) return angles;
  const up = angles[0] * RADIANS;
  const around = angles[1] * RADIANS;
  const vector = [Math.cos(up) * Math.cos(around), Math.cos(up) * Math.sin(around), Math.sin(up)];
  for (let step = FROM_ICRS[from].length - 1; step >= 0; step--) turn(vector, FROM_ICRS[from][step], -1);
  for (const step of FROM_ICRS[to]) turn(vector, step, 1);
  const [x, y, z] = vector;
  return [Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS, (Math.atan2(y, x) / RADIANS + 360) % 360];
}

function turn(vector: number[], { i, j, cos, sin }: Turn, sign: number): void {
  const first = vector[i];
  vector[i] = cos * first + sign * sin * vector[j];
  vector[j] = cos * vector[j] - sign * sin * first;
}
