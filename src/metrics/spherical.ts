// Distances between [latitude, longitude] rows. Both search by the straight chord, which no path is shorter than.
import geographiclib from "geographiclib-geodesic";
import { NearkinError } from "../core/errors.js";
import { createMatrix, type Matrix } from "../core/matrix.js";
import { checkChoice } from "../core/options.js";
import { counted } from "../core/words.js";
import { Ending, Preparation, Term } from "../engine/codes.generated.js";
import { checkPositive } from "./settings.js";
import { createSpace, type Space } from "./space.js";
import type { LengthUnit, Unit } from "./types.js";
import { convertUnit, EARTH_RADIUS_KM, LENGTH_UNITS, perRadian, UNITS } from "./units.js";

const RADIANS = Math.PI / 180;

function checkTwoColumns(columns: number): void {
  if (columns === 2) return;
  throw new NearkinError(
    "BAD_SHAPE",
    `A position has 2 columns, but the rows have ${counted(columns, "column")}. Give [latitude, longitude] in degrees.`,
  );
}

function badLatitude(latitude: number): string {
  return `has latitude ${latitude}, outside −90 to 90. Are the columns swapped? Give [latitude, longitude] in degrees.`;
}

export function haversine(columns: number, unit: Unit = "km", radius = EARTH_RADIUS_KM): Space {
  checkTwoColumns(columns);
  return createSpace(Term.Squares, 3, {
    ending: Ending.Arc,
    parameter: perRadian(checkChoice(unit, UNITS, "unit"), checkPositive(radius, "The sphere's radius")),
    preparation: Preparation.Sphere,
    givenColumns: 2,
    hasBoxes: true,
    fault: (row) => badLatitude(row[0]),
  });
}

/** A stored row is the point in space, in equatorial radii, and then its latitude and longitude. */
export function geodesic(columns: number, unit: LengthUnit = "km"): Space {
  checkTwoColumns(columns);
  const { Geodesic, Constants } = geographiclib;
  const { a: equatorialRadius, f: flattening } = Constants.WGS84;
  const perMetre = convertUnit(1, "m", checkChoice(unit, LENGTH_UNITS, "unit"));
  const eccentricitySquared = flattening * (2 - flattening);
  const transform = ({ data, rows }: Matrix, what: string): Matrix => {
    const points = createMatrix(rows, 5);
    for (let row = 0; row < rows; row++) {
      const latitude = data[2 * row];
      const longitude = data[2 * row + 1] % 360;
      if (Math.abs(latitude) > 90)
        throw new NearkinError("BAD_VALUE", `Row ${row} of ${what} ${badLatitude(latitude)}`);
      const sine = Math.sin(latitude * RADIANS);
      const normal = 1 / Math.sqrt(1 - eccentricitySquared * sine * sine);
      const across = normal * Math.cos(latitude * RADIANS);
      const [x, y] = [across * Math.cos(longitude * RADIANS), across * Math.sin(longitude * RADIANS)];
      points.data.set([x, y, normal * (1 - eccentricitySquared) * sine, latitude, longitude], 5 * row);
    }
    return points;
  };
  return createSpace(Term.Squares, 5, {
    ending: Ending.Host,
    parameter: equatorialRadius * perMetre,
    measuredColumns: 3,
    hasBoxes: true,
    transform,
    hostDistance: (a, b) =>
      (Geodesic.WGS84.Inverse(a[3], a[4], b[3], b[4], Geodesic.DISTANCE).s12 as number) * perMetre,
  });
}
