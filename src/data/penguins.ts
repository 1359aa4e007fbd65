import { ROWS } from "./penguins.generated.js";

export type Penguin = {
  species: "Adelie" | "Chinstrap" | "Gentoo";
  island: "Biscoe" | "Dream" | "Torgersen";
  bill_length_mm: number | null;
  bill_depth_mm: number | null;
  flipper_length_mm: number | null;
  body_mass_g: number | null;
  sex: "female" | "male" | null;
};

type Measure = number | null;
export type PenguinRow = [Penguin["species"], Penguin["island"], Measure, Measure, Measure, Measure, Penguin["sex"]];

/** Show this wherever the data is shown. */
export const PENGUINS_CREDIT =
  "Palmer penguins: collected by Kristen Gorman and Palmer Station LTER, published by Horst, Hill and Gorman (CC0).";

/** All 344, with null for a gap. */
export const penguins: readonly Penguin[] = ROWS.map(
  ([species, island, bill_length_mm, bill_depth_mm, flipper_length_mm, body_mass_g, sex]) => ({
    species,
    island,
    bill_length_mm,
    bill_depth_mm,
    flipper_length_mm,
    body_mass_g,
    sex,
  }),
);
