import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { checkChoice } from "../core/options.js";
import { shown } from "../core/words.js";
import { type Axis, readAngle } from "./angle.js";
import { type Angles, changeFrame, FRAMES, type Frame } from "./frames.js";

/** Degrees, or text that `parseAngle` reads. */
export type Angle = number | string;

export interface EarthPosition {
  latitude: Angle;
  longitude: Angle;
}

/** The default frame for `ra` and `dec` is "icrs". */
export type SkyPosition =
  { ra: Angle; dec: Angle; frame?: "icrs" | "fk5" } | { l: Angle; b: Angle; frame?: "galactic" };

export type Position = EarthPosition | SkyPosition;

export type PositionIn<F extends Frame> = F extends "galactic"
  ? { l: number; b: number; frame: F }
  : { ra: number; dec: number; frame: F };

interface Reading {
  angles: Angles;
  /** None on Earth. */
  frame?: Frame;
}

/** The same point of the sky in another frame, in degrees. */
export function convertFrame<F extends Frame>(position: SkyPosition, frame: F): PositionIn<F> {
  checkChoice(frame, FRAMES, "frame");
  const what = (): string => "the position";
  const [up, around] = inFrame(readPosition(position, what), frame, what);
  return (frame === "galactic" ? { l: around, b: up, frame } : { ra: around, dec: up, frame }) as PositionIn<F>;
}

/** Rows for the `haversine` metric: [latitude, longitude], or for the sky [dec, ra] in ICRS, whatever the frames given. */
export function positionRows(positions: readonly EarthPosition[] | readonly SkyPosition[]): Float64Matrix {
  if (!Array.isArray(positions)) {
    throw new NearkinError("BAD_SHAPE", `positionRows takes an array of positions, not ${shown(positions)}.`);
  }
  const rows = createMatrix(positions.length, 2);
  let frame: Frame | undefined;
  let row = 0;
  const what = (): string => `position ${row}`;
  for (; row < positions.length; row++) {
    const reading = readPosition(positions[row], what);
    if (row === 0 && reading.frame) frame = "icrs";
    const angles = inFrame(reading, frame, what);
    rows.data[2 * row] = angles[0];
    rows.data[2 * row + 1] = angles[1];
  }
  return rows;
}

/** `what` names the position in errors. */
export function readPosition(position: Position, what: () => string): Reading {
  const given = Object(position) as Record<string, unknown>;
  const place = (): string => ` in ${what()}`;
  const read = (angle: unknown, axis: Axis): number => readAngle(angle, axis, place);
  const frame = (...choices: Frame[]): Frame =>
    checkChoice(given.frame ?? choices[0], choices, "frame for these axes:");
  if ("ra" in given && "dec" in given)
    return { angles: [read(given.dec, "dec"), read(given.ra, "ra")], frame: frame("icrs", "fk5") };
  if ("latitude" in given && "longitude" in given)
    return { angles: [read(given.latitude, "latitude"), read(given.longitude, "longitude")] };
  if ("l" in given && "b" in given)
    return { angles: [read(given.b, "latitude"), read(given.l, "longitude")], frame: frame("galactic") };
  throw new NearkinError(
    "BAD_SHAPE",
    `Name the axes of ${what()}: give { latitude, longitude }, { ra, dec } or the galactic { l, b }.`,
  );
}

export function inFrame({ angles, frame }: Reading, wanted: Frame | undefined, what: () => string): Angles {
  if (frame && wanted) return changeFrame(angles, frame, wanted);
  if (frame === wanted) return angles;
  const remedy = wanted ? "{ ra, dec } or { l, b }" : "{ latitude, longitude }";
  throw new NearkinError("BAD_VALUE", `Earth and sky positions cannot be mixed. Give ${what()} as ${remedy}.`);
}
