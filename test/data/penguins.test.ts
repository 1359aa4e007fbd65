import { expect, test } from "vitest";
import { penguins } from "../../src/data/penguins.js";

test("the penguins are those of the published table", () => {
  const count = (species) => penguins.filter((penguin) => penguin.species === species).length;
  expect(["Adelie", "Chinstrap", "Gentoo"].map(count)).toEqual([152, 68, 124]);
  expect(penguins.filter((penguin) => !Object.values(penguin).includes(null))).toHaveLength(333);
  expect(Object.values(penguins[0])).toEqual(["Adelie", "Torgersen", 39.1, 18.7, 181, 3750, "male"]);
});
