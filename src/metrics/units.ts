import type { AngleUnit, LengthUnit, Unit } from "./types.js";

export const EARTH_RADIUS_KM = 6371;

const PER_KM: Record<LengthUnit, number> = { km: 1, m: 1000, mi: 1 / 1.609344 };
const PER_RADIAN: Record<AngleUnit, number> = {
  deg: 180 / Math.PI,
  arcmin: 10_800 / Math.PI,
  arcsec: 648_000 / Math.PI,
  rad: 1,
};

export const LENGTH_UNITS = Object.keys(PER_KM) as LengthUnit[];
export const UNITS = [...LENGTH_UNITS, ...Object.keys(PER_RADIAN)] as Unit[];

/** How many of the unit a radian spans on a sphere. */
export function perRadian(unit: Unit, radiusKm = EARTH_RADIUS_KM): number {
  return unit in PER_KM ? radiusKm * PER_KM[unit as LengthUnit] : PER_RADIAN[unit as AngleUnit];
}

export function convertUnit(value: number, from: Unit, to: Unit, radiusKm?: number): number {
  return value * (perRadian(to, radiusKm) / perRadian(from, radiusKm));
}
