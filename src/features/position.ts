import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import { metricFamily, metricSpec } from "../metrics/catalog.js";
import type { Metric, MetricSpec } from "../metrics/types.js";
import { type Axis, readAngle } from "../positions/angle.js";
import { columnNamed, findColumn } from "../table/find.js";
import type { Column, Table } from "../table/table.js";
import { wordsOf } from "./roles.js";
import type { Feature, FeatureOptions } from "./types.js";

const usualNames = (names: string): RegExp =>
  new RegExp(`^(?:decimal ?)?(?:${names})(?: ?(?:j2000|icrs|deg|degrees|dd|hms|dms|hours?))*$`);

const USUAL_NAMES: Record<Axis, RegExp> = {
  latitude: usualNames("lat|latitude"),
  longitude: usualNames("lon|long|lng|longitude"),
  dec: usualNames("dec?|decl|declination|delta"),
  ra: usualNames("ra|right ascension|alpha"),
};

export function isPosition(features: readonly Feature[]): boolean {
  return features[0].kind in USUAL_NAMES;
}

/** The metric that the options ask for, where naming the columns of a position asks for the great circle. */
export function chosenMetric({ metric, lat, lon, ra, dec }: FeatureOptions): Metric {
  const named = [lat, lon, ra, dec].map((name) => Number(name !== undefined)).join("");
  if (named === "0000") return metric ?? "euclidean";
  if (named !== "1100" && named !== "0011") {
    throw new NearkinError("BAD_OPTION", "A position takes two columns: give either lat and lon, or ra and dec.");
  }
  if (metric === undefined || metricFamily(metric) === "position") return metric ?? "haversine";
  throw new NearkinError("BAD_OPTION", "Positions are compared by haversine or geodesic. Leave out the metric.");
}

/** Latitude and longitude, or declination and right ascension, in that order; and the metric with its unit. */
export function planPosition(
  table: Table,
  candidates: readonly Column[],
  options: FeatureOptions,
  metric: Metric,
): { features: Feature[]; metric: Metric } {
  const features = namedPosition(table, options) ?? guessedPosition(candidates);
  const spec = metricSpec(metric) as Extract<MetricSpec, { name: "haversine" | "geodesic" }>;
  const onSky = features[0].kind === "dec";
  const unit = options.unit ?? spec.unit ?? (onSky ? "deg" : "km");
  if (onSky && (spec.name === "geodesic" || ["km", "m", "mi"].includes(unit))) {
    throw new NearkinError("BAD_OPTION", "Distances on the sky are angles. Use deg, arcmin, arcsec or rad.");
  }
  return { features, metric: metricSpec({ ...spec, unit } as MetricSpec) };
}

function namedPosition(table: Table, { lat, lon, ra, dec, features }: FeatureOptions): Feature[] | undefined {
  const [up, around] = [lat ?? dec, lon ?? ra].map((name) => (name === undefined ? name : findColumn(table, name)));
  if (!up || !around) return undefined;
  if (up === around || features?.some((name) => ![up, around].includes(findColumn(table, name)))) {
    throw new NearkinError("BAD_OPTION", "A position is two different columns, and is compared alone. Name no others.");
  }
  return pair(up, around, dec !== undefined);
}

/** For a table that has nothing else to compare. */
export function positionHint(columns: readonly Column[]): string[] {
  const [lat, lon, dec, ra] = usualColumns(columns);
  if (lat && lon) return [`To compare positions, set lat to ${shown(lat.name)} and lon to ${shown(lon.name)}.`];
  return dec && ra ? [`To compare positions, set ra to ${shown(ra.name)} and dec to ${shown(dec.name)}.`] : [];
}

function usualColumns(columns: readonly Column[]): (Column | undefined)[] {
  return (["latitude", "longitude", "dec", "ra"] as const).map((axis) => usual(columns, axis));
}

function guessedPosition(columns: readonly Column[]): Feature[] {
  const [lat, lon, dec, ra] = usualColumns(columns);
  if (lat && lon) return pair(lat, lon, false);
  if (dec && ra) return pair(dec, ra, true);
  if (columns.length === 2) return pair(columns[0], columns[1], false);
  throw new NearkinError(
    "BAD_OPTION",
    "This metric compares positions, and it is not clear which columns hold them. Give lat and lon, or ra and dec.",
  );
}

function pair(up: Column, around: Column, onSky: boolean): Feature[] {
  return [
    { name: up.name, kind: onSky ? "dec" : "latitude" },
    { name: around.name, kind: onSky ? "ra" : "longitude" },
  ];
}

function usual(columns: readonly Column[], axis: Axis): Column | undefined {
  const found = columns.filter(({ name }) => USUAL_NAMES[axis].test(wordsOf(name)));
  return found.length === 1 ? found[0] : undefined;
}

/** What a second table calls a feature. Two catalogues seldom head their positions alike: RA, ra_deg, RAJ2000. */
export function nameIn(table: Table, { name, kind }: Feature): string {
  if (!(kind in USUAL_NAMES) || columnNamed(table, name)) return name;
  return usual(table.columns, kind as Axis)?.name ?? name;
}

/** Degrees, with NaN for a gap. */
export function readAngles(table: Table, column: Column, axis: Axis): Float64Array {
  let row = 0;
  const place = (): string => ` in column ${shown(column.name)} at ${table.place(row)}`;
  const degrees = new Float64Array(table.rows);
  const numbers = numbersOrNone(column);
  if (numbers) {
    const words = wordsOf(column.name);
    const inHours = axis === "ra" && /\b(?:h|hrs?|hours?)$/.test(words);
    const factor = inHours ? 15 : /\brad(?:ians?)?$/.test(words) ? 180 / Math.PI : 1;
    for (; row < degrees.length; row++) {
      degrees[row] = Number.isNaN(numbers[row]) ? Number.NaN : readAngle(numbers[row] * factor, axis, place);
    }
  } else {
    const { labels, codes } = column.categories();
    for (; row < degrees.length; row++) {
      degrees[row] = codes[row] < 0 ? Number.NaN : readAngle(labels[codes[row]], axis, place);
    }
  }
  return degrees;
}

function numbersOrNone(column: Column): Float64Array | undefined {
  try {
    return column.type === "number" ? column.numbers() : undefined;
  } catch (error) {
    // What is a stray word among numbers may be a good angle, such as 12:30:00.
    if (error instanceof NearkinError) return undefined;
    throw error;
  }
}
