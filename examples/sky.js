// Matches sources to a made-up catalogue by position on the sky.
import { separation } from "nearkin";
import { findNeighbors } from "nearkin/analysis";
import { random } from "./random.js";

const large = { ra: "5h23m34.5s", dec: "-69d45m22s" };
const small = { ra: "00:52:44.8", dec: "-72:49:43" };
console.log(`The Magellanic Clouds are ${separation(large, small).toFixed(2)} degrees apart`);

const anywhere = () => ({ ra: 360 * random(), dec: (Math.asin(2 * random() - 1) * 180) / Math.PI });
const catalogue = Array.from({ length: 100_000 }, anywhere);

// 900 stars seen again, each up to an arcsecond nearer the equator, and then 100 new objects.
const seenAgain = catalogue.slice(0, 900).map(({ ra, dec }) => ({ ra, dec: dec - (Math.sign(dec) * random()) / 3600 }));
const sources = [...seenAgain, ...Array.from({ length: 100 }, anywhere)];

const { offsets, indices, distances } = findNeighbors(catalogue, {
  queries: sources,
  ra: "ra",
  dec: "dec",
  unit: "arcsec",
  radius: 2,
  k: 1,
});
console.log(`${indices.length} of ${sources.length} sources have a star within 2 arcseconds`);
for (const source of [0, 1, 999]) {
  const at = offsets[source];
  const match =
    at < offsets[source + 1] ? `star ${indices[at]}, at ${distances[at].toFixed(2)} arcseconds` : "no match";
  console.log(`Source ${source}: ${match}`);
}
