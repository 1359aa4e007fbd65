import { NearkinError } from "../core/errors.js";
import { checkChoice } from "../core/options.js";
import { shown } from "../core/words.js";
import type { Plan } from "../features/types.js";
import type { Unit } from "../metrics/types.js";
import { convertUnit, LENGTH_UNITS, UNITS } from "../metrics/units.js";

/** A distance after scaling; or between positions, a number in their unit or text with its own: "5km", "2arcsec". */
export type Radius = number | string;

const SPELLINGS: [RegExp, Unit][] = [
  [/^(?:°|d|degrees?)$/, "deg"],
  [/^(?:['′]|arcmin(?:ute)?s?)$/, "arcmin"],
  [/^(?:["″]|''|arcsec(?:ond)?s?)$/, "arcsec"],
  [/^miles?$/, "mi"],
];

/** The radius in the units of the plan's distances. */
export function readRadius(radius: Radius | undefined, { metric, features }: Plan): number | undefined {
  if (radius === undefined || (typeof radius === "number" && radius >= 0)) return radius;
  const parts = typeof radius === "string" && /^(\d*\.?\d+(?:e[-+]?\d+)?) ?(\D*)$/.exec(radius.trim().toLowerCase());
  if (!parts) {
    throw new NearkinError(
      "BAD_OPTION",
      `radius must be a number, 0 or more, such as 0.5, or for positions 5km or 2arcsec, not ${shown(radius)}.`,
    );
  }
  const [, size, typed] = parts;
  if (typed === "") return Number(size);
  const given = SPELLINGS.find(([pattern]) => pattern.test(typed))?.[1] ?? checkChoice(typed, UNITS, "unit");
  const { unit, radius: sphere } = metric as { unit?: Unit; radius?: number };
  if (unit === undefined) {
    throw new NearkinError(
      "BAD_OPTION",
      `A radius in ${given} is for positions. Give lat and lon, or ra and dec; or give the radius as a plain number.`,
    );
  }
  if (features[0].kind === "dec" && (LENGTH_UNITS as Unit[]).includes(given)) {
    throw new NearkinError("BAD_OPTION", `Distances on the sky are angles, not ${given}. Use deg, arcmin or arcsec.`);
  }
  return convertUnit(Number(size), given, unit, sphere);
}
