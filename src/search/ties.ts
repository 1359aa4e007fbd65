/** Distances that differ by no more than this, relatively, are tied. It absorbs the rounding of scaling and units. */
export const TIE_TOLERANCE = 1e-9;
