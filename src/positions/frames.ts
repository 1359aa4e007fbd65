export const FRAMES = ["icrs", "fk5", "galactic"] as const;
/** "fk5" is at the equinox J2000. */
export type Frame = (typeof FRAMES)[number];

/** Latitude and longitude, or declination and right ascension, in degrees. */
export type Angles = [number, number];

const RADIANS = Math.PI / 180;
const MILLIARCSECOND = 1 / 3_600_000;
const [X, Y, Z] = [0, 1, 2];

/** Turns of the coordinate axes: about which axis, and by how many degrees. */
type Turn = [axis: number, degrees: number];

// The frame bias of USNO Circular 179, and the galactic pole and origin in FK5: the figures that astropy uses.
const TO_FK5: Turn[] = [
  [Z, -22.9 * MILLIARCSECOND],
  [Y, 9.1 * MILLIARCSECOND],
  [X, 19.9 * MILLIARCSECOND],
];
const FROM_ICRS: Record<Frame, Turn[]> = {
  icrs: [],
  fk5: TO_FK5,
  galactic: [...TO_FK5, [Z, 192.8594812065348], [Y, 90 - 27.12825118085622], [Z, 180 - 122.9319185680026]],
};

/** A longitude that had to be computed is from 0 up to 360. */
export function changeFrame([latitude, longitude]: Angles, from: Frame, to: Frame): Angles {
  if (from === to) return [latitude, longitude];
  const [up, around] = [latitude * RADIANS, longitude * RADIANS];
  const vector = [Math.cos(up) * Math.cos(around), Math.cos(up) * Math.sin(around), Math.sin(up)];
  for (const [axis, degrees] of FROM_ICRS[from].toReversed()) turn(vector, axis, -degrees);
  for (const [axis, degrees] of FROM_ICRS[to]) turn(vector, axis, degrees);
  const [x, y, z] = vector;
  return [Math.atan2(z, Math.hypot(x, y)) / RADIANS, (Math.atan2(y, x) / RADIANS + 360) % 360];
}

function turn(vector: number[], axis: number, degrees: number): void {
  const [i, j] = [(axis + 1) % 3, (axis + 2) % 3];
  const [cos, sin] = [Math.cos(degrees * RADIANS), Math.sin(degrees * RADIANS)];
  [vector[i], vector[j]] = [cos * vector[i] + sin * vector[j], cos * vector[j] - sin * vector[i]];
}
