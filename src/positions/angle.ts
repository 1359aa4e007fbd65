import { NearkinError } from "../core/errors.js";
import { checkChoice } from "../core/options.js";
import { shown } from "../core/words.js";

const AXES = ["latitude", "longitude", "dec", "ra"] as const;
export type Axis = (typeof AXES)[number];

const RULES = {
  latitude: {
    name: "a latitude",
    limit: 90,
    sides: "NS",
    other: "longitude",
    example: `-33.86, -33:51:36 or 33°51'36"S`,
  },
  longitude: { name: "a longitude", limit: 360, sides: "EW", other: "", example: `-70.67, -70:40:12 or 70°40'12"W` },
  dec: {
    name: "a declination",
    limit: 90,
    sides: "NS",
    other: "right ascension",
    example: "-69.756, -69:45:22 or -69d45m22s",
  },
  ra: { name: "a right ascension", limit: 360, sides: "", other: "", example: "80.894, 05:23:34.5 or 5h23m34.5s" },
} as const;

/** What word processors, keyboards and journals put for each mark. */
const SPELLINGS: [RegExp, string][] = [
  [/[−–—‐‑]/g, "-"],
  [/[″”“]|['′’‘´]{2}|arcsec/g, '"'],
  [/[′’‘´]|arcmin/g, "'"],
  [/[º˚ᵈ]|deg(?:rees?)?/gi, "°"],
  [/ʰ|hours?/gi, "h"],
  [/ᵐ|min/gi, "m"],
  [/ˢ|sec/gi, "s"],
  [/,(?=\d)/g, "."],
  // 34s.5 is 34.5s.
  [/(?<=\d)([hdms°'"])(\.\d+)/g, "$2$1"],
  [/\s+/g, " "],
];

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const FIELD = String.raw`(\d+(?:\.\d*)?|\.\d+)(?![\d.])`;
const SEXAGESIMAL = new RegExp(
  `^([NSEW+-])? ?${FIELD} ?([hd°]|:(?= ?\\d))?(?: ?${FIELD} ?([m']|:(?= ?\\d))?(?: ?${FIELD} ?(["s])?)?)? ?([NSEW])?$`,
  "i",
);
const LONGEST = 100;

/**
 * An angle in degrees, from a number or from decimal or sexagesimal text, checked against its axis's range.
 * Plain numbers are degrees. A right ascension in several fields is in hours, unless it is marked as degrees.
 */
export function parseAngle(angle: number | string, axis: Axis): number {
  return readAngle(angle, checkChoice(axis, AXES, "axis"), () => "");
}

/** `place` is for errors: " on line 12 of stars.csv", say. */
export function readAngle(angle: unknown, axis: Axis, place: () => string): number {
  const { name, limit, other, example } = RULES[axis];
  const degrees = typeof angle === "string" ? readText(angle, axis) : angle;
  if (typeof degrees === "number" && Math.abs(degrees) <= limit) return degrees;
  let remedy = `Write it like ${example}`;
  if (typeof angle === "string" && typeof degrees === "string") remedy = degrees || remedy;
  else if (Number.isFinite(degrees)) {
    remedy = `It must be between -${limit} and ${limit} degrees`;
    if (other) remedy += `: check whether it is swapped with the ${other}`;
  }
  throw new NearkinError("BAD_VALUE", `Cannot use ${shown(angle)}${place()} as ${name}. ${remedy}.`);
}

/** The degrees, or else what is wrong, or "" where the text is no angle at all. */
function readText(typed: string, axis: Axis): number | string {
  let text = typed.trim();
  if (text.length > LONGEST) return "";
  if (DECIMAL.test(text)) return Number(text);
  let parts = SEXAGESIMAL.exec(text);
  if (parts === null) {
    for (const [pattern, mark] of SPELLINGS) text = text.replace(pattern, mark);
    parts = SEXAGESIMAL.exec(text);
    if (parts === null) return "";
  }
  const [, before, whole, wholeMark = "", minutes, minuteMark = "", seconds, secondMark, last] = parts;

  // A final S can mean seconds or south. A capital is south, unless the minutes are marked with a capital too.
  const after = last ?? (secondMark === "S" && minuteMark !== "M" ? "S" : undefined);
  const isDoubtful = secondMark === "S" || (secondMark === "s" && minuteMark !== "m");
  if (isDoubtful && (before ?? after) === undefined && RULES[axis].limit === 90) {
    return `Its ${secondMark} could mean seconds or south: write + or - in front`;
  }
  if (last === "s" && /[d°]/i.test(wholeMark) && minutes !== undefined && !minuteMark && seconds === undefined) {
    return "Its s could mean seconds or south: mark the minutes with m, and write + or - in front";
  }
  if (before !== undefined && after !== undefined) return "Give one sign or compass letter, not two";
  const side = (before ?? after ?? "+").toUpperCase();
  if (!`+-${RULES[axis].sides}`.includes(side)) return `It cannot lie ${side}: check whether the axes are swapped`;

  if ((minutes !== undefined && whole.includes(".")) || (seconds !== undefined && minutes.includes("."))) {
    return "Only its last field may have decimals";
  }
  // Catalogues round 59.996 seconds up to 60.00.
  if (Number(minutes) > 60 || Number(seconds) > 60) return "Its minutes and seconds cannot be above 60";
  const size = Number(whole) + Number(minutes ?? 0) / 60 + Number(seconds ?? 0) / 3600;

  const isUnmarked = wholeMark === "" || wholeMark === ":";
  const isHours = wholeMark.toLowerCase() === "h" || (axis === "ra" && isUnmarked && minutes !== undefined);
  if (isHours && RULES[axis].limit === 90) return "It cannot be in hours: check whether the axes are swapped";
  if (isHours && size > 24) return "It is read as hours, which end at 24. Mark degrees with d, as in 80d53m37s";
  return (isHours ? 15 : 1) * ("-SW".includes(side) ? -size : size);
}
