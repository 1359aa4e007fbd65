import { expect, test } from "vitest";
import { convertFrame, positionRows, separation } from "../../src/index.js";
import { expectClose, reference } from "../fixtures/reference.js";

const sky = reference("sky");
const large = { ra: "5h23m34.5s", dec: "-69d45m22s" };
const small = { ra: "0h52m44.8s", dec: "-72d49m43s" };
const kandy = { latitude: 7.86795, longitude: 80.99456 };

test.each(["icrs", "fk5", "galactic"])("positions in %s agree with astropy", (frame) => {
  const converted = sky.map(({ position }) => convertFrame(position, frame));
  expectClose(
    converted.map(({ dec, ra, b, l }) => [dec ?? b, ra ?? l]),
    sky.map(({ frames }) => frames[frame]),
  );
});

test("separations across frames agree with astropy", () => {
  const found = sky.slice(1).map(({ position }, i) => separation(sky[i].position, position));
  expectClose(
    found,
    sky.slice(1).map((next) => next.separation),
    1e-13,
  );
});

test("the frame moves the Magellanic Clouds by milliarcseconds", () => {
  expect(separation(large, { ...small, frame: "fk5" })).toBeCloseTo(20.74611448, 8);
  expect(separation(large, small, { unit: "arcmin" }) / 60).toBeCloseTo(20.74611844, 8);
});

test("places on Earth are in km", () => {
  expect(separation(kandy, { longitude: 80.97454, latitude: 7.872174 })).toBeCloseTo(2.254620675, 9);
});

test("rows put latitude first, and the sky in ICRS", () => {
  expectClose(positionRows([kandy]), [7.86795, 80.99456], 0);
  expectClose(
    positionRows(sky.map(({ position }) => position)),
    sky.map(({ frames }) => frames.icrs),
  );
});

test("bad positions are named", () => {
  expect(() => separation(kandy, large)).toThrow(/cannot be mixed/);
  expect(() => separation([1, 2], [3, 4])).toThrow(/Name the axes of the first position/);
  expect(() => separation(large, { ...small, frame: "fk4" })).toThrow(/icrs, fk5|"fk5"/);
  expect(() => positionRows([kandy, { latitude: 120, longitude: 0 }])).toThrow(/120 in position 1 .* swapped/);
});
