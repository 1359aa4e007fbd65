// From a total to a distance, and back from a distance to the bounds that let a search skip rows.
import { Ending, Term } from "./codes";
import { metric } from "./state";

/** A distance that only the host can compute: the user's own, or the geodesic. */
declare function hostDistance(a: usize, b: usize): f64;

/** Outside this range a sum of powers may have lost digits to underflow or overflow. */
export const SMALLEST_TOTAL: f64 = 1e-280;
export const LARGEST_TOTAL: f64 = 1e280;
/** Far more than any ending's rounding, so that a bound never excludes a row whose distance is within it. */
const SLACK: f64 = 1 + 1e-10;

// @inline
export function distanceOf(total: f64, a: usize, b: usize): f64 {
  if (metric.ending === Ending.Euclidean && isSafe(total)) return sqrt(total);
  return otherDistance(total, a, b);
}

function otherDistance(total: f64, a: usize, b: usize): f64 {
  const parameter = metric.parameter;
  switch (metric.ending) {
    case Ending.Divide:
      return total / parameter;
    case Ending.Root:
      return sqrt(total);
    case Ending.Minkowski:
      return isSafe(total) ? total ** (1 / parameter) : rescaledMinkowski(a, b, parameter);
    case Ending.Euclidean:
    case Ending.Remeasure:
      return rescaledMinkowski(a, b, parameter);
    case Ending.Arc:
      return parameter * arc(total, a, b);
    case Ending.Host:
      return hostDistance(a, b);
    default:
      return binaryDistance(total, setBits(a), setBits(b));
  }
}

/** The largest total at which a row can still be within `distance` of the query. */
// @inline
export function totalWithin(distance: f64, query: usize): f64 {
  const limit = distance * SLACK;
  if (metric.ending === Ending.Euclidean && isSafe(limit * limit)) return limit * limit;
  return otherTotal(limit, query);
}

function otherTotal(limit: f64, query: usize): f64 {
  const parameter = metric.parameter;
  switch (metric.ending) {
    case Ending.Divide:
      return limit * parameter + f64.MIN_NORMAL_VALUE;
    case Ending.Root:
    case Ending.Euclidean:
      return widened(limit * limit);
    case Ending.Minkowski:
      return widened(limit ** parameter * SLACK);
    case Ending.Remeasure:
      // The total is the largest gap, which no Minkowski distance is below.
      return limit;
    case Ending.Arc:
    case Ending.Host: {
      // The total is a squared chord, and no path between two points is shorter than their chord.
      // A parameter of 0 says that nothing is known of the distance.
      const chord = parameter > 0 ? limit / parameter + 1e-14 : Infinity;
      return chord * chord;
    }
    case Ending.Overlap:
      // The query's own bits are the most that a row can share with it.
      return limit < 1 ? (SLACK * limit * parameter * setBits(query)) / (1 - limit) : Infinity;
    case Ending.RogersTanimoto:
      return limit < 1 ? (limit * <f64>metric.givenColumns) / (2 - limit) : Infinity;
    default:
      return Infinity;
  }
}

/** The largest difference, in the norm that sketches measure, between the query and a row whose total is within `total`. */
export function normWithin(total: f64, query: usize): f64 {
  switch (metric.term) {
    case Term.Squares:
    case Term.WeightedSquares:
    case Term.JensenShannon:
      return metric.normFactor * sqrt(total + SMALLEST_TOTAL);
    case Term.Powers:
      return metric.normFactor * total ** (1 / metric.parameter);
    case Term.BrayCurtis:
      // Σ|a + b| ≤ 2 Σ|a| + Σ|a − b|.
      return total < 1 ? (2 * total * absoluteSum(query)) / (1 - total) : Infinity;
    default:
      return metric.normFactor * total;
  }
}

// @inline
function isSafe(total: f64): bool {
  return total > SMALLEST_TOTAL && total < LARGEST_TOTAL;
}

/** A bound that also admits every total too small or too large to be trusted, where those could matter. */
function widened(total: f64): f64 {
  return total < LARGEST_TOTAL ? max(total, 2 * SMALLEST_TOTAL) : Infinity;
}

function scaledGap(a: usize, b: usize, at: usize): f64 {
  return abs(load<f64>(a + at) - load<f64>(b + at)) * load<f64>(metric.scales + at);
}

/** Divides by the largest gap first, so that no power overflows or vanishes. */
function rescaledMinkowski(a: usize, b: usize, p: f64): f64 {
  let largest: f64 = 0;
  for (let at: usize = 0; at < metric.measuredBytes; at += 8) largest = max(largest, scaledGap(a, b, at));
  if (largest === 0 || largest === Infinity) return largest;
  let sum: f64 = 0;
  for (let at: usize = 0; at < metric.measuredBytes; at += 8) sum += (scaledGap(a, b, at) / largest) ** p;
  return largest * sum ** (1 / p);
}

/** The angle between unit vectors. Past a right angle, the chord to the antipode keeps the digits. */
function arc(squaredChord: f64, a: usize, b: usize): f64 {
  if (squaredChord < 2) return 2 * Math.asin(sqrt(squaredChord) / 2);
  let sum: f64 = 0;
  for (let at: usize = 0; at < 24; at += 8) {
    const across = load<f64>(a + at) + load<f64>(b + at);
    sum += across * across;
  }
  return Math.PI - 2 * Math.asin(sqrt(sum) / 2);
}

function absoluteSum(row: usize): f64 {
  let sum: f64 = 0;
  for (let at: usize = 0; at < metric.measuredBytes; at += 8) sum += abs(load<f64>(row + at));
  return sum;
}

/** A packed row ends with the number of its set bits. */
function setBits(row: usize): f64 {
  return load<f64>(row + metric.measuredBytes);
}

function binaryDistance(differing: f64, inA: f64, inB: f64): f64 {
  const columns = <f64>metric.givenColumns;
  const both = (inA + inB - differing) / 2;
  switch (metric.ending) {
    case Ending.Overlap:
      return differing === 0 ? 0 : differing / (metric.parameter * both + differing);
    case Ending.RogersTanimoto:
      return (2 * differing) / (columns + differing);
    case Ending.RussellRao:
      return (columns - both) / columns;
    default: {
      const crossed = (inA - both) * (inB - both);
      return crossed === 0 ? 0 : (2 * crossed) / (both * (columns - both - differing) + crossed);
    }
  }
}
