import fc from "fast-check";
import { expect, test } from "vitest";
import { NearkinError } from "../../src/core/errors.js";
import { parseAngle } from "../../src/index.js";

const spellings = (axis, degrees, ...texts) => texts.map((text) => [text, axis, degrees]);

test.each([
  ...spellings("ra", 80.89375, "5h23m34.5s", "05:23:34.5", "05 23 34.5", "5H 23M 34.5S", "5ʰ23ᵐ34ˢ.5", "05:23:34,5"),
  ...spellings("ra", 80.89375, 80.89375, " 80.89375 ", "8.089375e1", "80d53m37.5s", "80°53′37.5″", "80.89375 deg"),
  ...spellings("ra", 82.5, "5.5h", "5:30", "5h30", "5 hours 30 min"),
  ...spellings("dec", -69.755, "-69d45m18s", "−69 45 18", "- 69:45:18", "-69°45'18''", "–69º45’18”", "-69D45M18S"),
  ...spellings("dec", -0.5, "-00:30:00", "-0d30m", "-0 30"),
  ...spellings("dec", 1, "+00:59:60.0", "0d59m60s"),
  ...spellings(
    "latitude",
    -33.86,
    `33°51'36"S`,
    "S 33 51.6",
    "33.86S",
    "33.86° s",
    "33 51 36 S",
    "33d51m36S",
    "-33,86",
  ),
  ...spellings("longitude", -70.67, `70° 40' 12" W`, "W70:40:12", "70d40m12sW", "-70:40:12"),
  ...spellings("longitude", 5, "5E", "5 e", "E5"),
])("%j as %s is %d°", (text, axis, degrees) => {
  expect(parseAngle(text, axis)).toBeCloseTo(degrees, 12);
});

test.each([
  [120, "latitude", /swapped with the longitude/],
  ["5h23m", "dec", /swapped/],
  ["70 40 W", "latitude", /swapped/],
  ["33 51 36 S", "longitude", /swapped/],
  ["80:53:37", "ra", /Mark degrees with d/],
  ["-33.86 S", "latitude", /not two/],
  ["33D51M36S", "latitude", /seconds or south/],
  ["33 51 36 s", "latitude", /seconds or south/],
  ["12d30s", "dec", /seconds or south/],
  ["12° 30s", "latitude", /seconds or south/],
  ["10:75:00", "dec", /above 60/],
  ["10.5 30", "dec", /last field/],
  [-999, "longitude", /between -360 and 360/],
  ...["", "NaN", "0x10", "1.2.3", "12:", "1:2:3:4", "12 -30", "30'", NaN, null].map((text) => [
    text,
    "dec",
    /Write it like/,
  ]),
])("%j as %s is refused", (text, axis, message) => {
  expect(() => parseAngle(text, axis)).toThrow(message);
});

test("any angle, in any spelling, reads back", () => {
  const marks = fc.constantFrom([":", ":", ""], [" ", " ", ""], ["d", "m", "s"], ["°", "'", '"'], ["° ", "′ ", "″"]);
  const signs = fc.constantFrom(["", "", 1], ["+", "", 1], ["-", "", -1], ["−", "", -1], ["", " S", -1], ["N", "", 1]);
  fc.assert(
    fc.property(fc.nat(89), fc.nat(59), fc.nat(59_999), marks, signs, (d, m, ms, [a, b, c], [before, after, sign]) => {
      const text = `${before}${d}${a}${String(m).padStart(2, "0")}${b}${ms / 1000}${c}${after}`;
      expect(parseAngle(text, "dec")).toBeCloseTo((sign * (d * 3_600_000 + m * 60_000 + ms)) / 3_600_000, 12);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("any text gives an angle in range with its sign, or an error of ours", () => {
  const text = fc.string({ unit: fc.constantFrom(..."0112359  ::..,-+dhms°'\"NSEe"), maxLength: 9 });
  fc.assert(
    fc.property(text, fc.constantFrom(["dec", 90], ["ra", 360], ["longitude", 360]), (typed, [axis, limit]) => {
      let degrees: number;
      try {
        degrees = parseAngle(typed, axis);
      } catch (error) {
        return error instanceof NearkinError;
      }
      return Math.abs(degrees) <= limit && !(typed.trim().startsWith("-") && degrees > 0);
    }),
    { seed: 1, numRuns: 10_000 },
  );
});
