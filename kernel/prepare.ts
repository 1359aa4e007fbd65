// Checks users' rows and turns them into the form that their metric measures. Rows that keep their width
// are prepared in place.
import { BITS_PER_WORD, Preparation } from "./codes";
import { Batch, batch, blockEnd, metric } from "./state";

/** Sums of this many and this large values stay finite. */
const LARGEST_SUMMABLE: f64 = 1e300;

/** Whether no magnitude is above the limit. NaN passes only where `gaps` allows it. */
function isWithin(values: usize, bytes: usize, limit: f64, gaps: bool): bool {
  const limits = f64x2.splat(limit);
  let above = f64x2.splat(0);
  let missing = above;
  for (let at: usize = 0; at < bytes; at += 16) {
    const two = at + 8 < bytes ? v128.load(values + at) : v128.load64_zero(values + at);
    above = v128.or(above, f64x2.gt(f64x2.abs(two), limits));
    missing = v128.or(missing, f64x2.ne(two, two));
  }
  return !v128.any_true(above) && (gaps || !v128.any_true(missing));
}

function largestMagnitude(row: usize, bytes: usize): f64 {
  let largest = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 8) largest = f64x2.pmax(largest, f64x2.abs(v128.load64_zero(row + at)));
  return f64x2.extract_lane(largest, 0);
}

function divide(row: usize, bytes: usize, divisor: f64): void {
  const divisors = f64x2.splat(divisor);
  let at: usize = 0;
  for (; at + 8 < bytes; at += 16) v128.store(row + at, f64x2.div(v128.load(row + at), divisors));
  if (at < bytes) store<f64>(row + at, load<f64>(row + at) / divisor);
}

function sumOf(row: usize, bytes: usize): f64 {
  let sum: f64 = 0;
  for (let at: usize = 0; at < bytes; at += 8) sum += load<f64>(row + at);
  return sum;
}

function subtract(row: usize, bytes: usize, value: f64): void {
  for (let at: usize = 0; at < bytes; at += 8) store<f64>(row + at, load<f64>(row + at) - value);
}

/** Dividing by the largest value first avoids overflow, and makes proportional rows identical. */
function toUnitPeak(row: usize, bytes: usize): bool {
  const largest = largestMagnitude(row, bytes);
  if (largest === 0) return false;
  divide(row, bytes, largest);
  return true;
}

function toDirection(row: usize, bytes: usize): bool {
  if (!toUnitPeak(row, bytes)) return false;
  let sum: f64 = 0;
  for (let at: usize = 0; at < bytes; at += 8) sum += load<f64>(row + at) * load<f64>(row + at);
  divide(row, bytes, sqrt(sum));
  return true;
}

/** Taking off the first value before the mean keeps the digits of rows far from zero. */
function toProfile(row: usize, bytes: usize): bool {
  subtract(row, bytes, load<f64>(row));
  if (!toUnitPeak(row, bytes)) return false;
  subtract(row, bytes, sumOf(row, bytes) / <f64>(bytes >> 3));
  return toDirection(row, bytes);
}

function toShares(row: usize, bytes: usize): bool {
  for (let at: usize = 0; at < bytes; at += 8) if (load<f64>(row + at) < 0) return false;
  if (!toUnitPeak(row, bytes)) return false;
  divide(row, bytes, sumOf(row, bytes));
  return true;
}

/** (sine, cosine). Whole quarter turns come off exactly, so the poles and the date line are exact. */
function sineAndCosine(degrees: f64): v128 {
  const angle = abs(degrees) > 720 ? degrees % 360 : degrees;
  const quarters = nearest(angle / 90);
  const sine = Math.sin((angle - 90 * quarters) * (Math.PI / 180));
  const cosine = sqrt(1 - sine * sine);
  const turn = <i32>quarters;
  const turned = select<v128>(f64x2(cosine, -sine), f64x2(sine, cosine), turn & 1);
  return f64x2.mul(turned, f64x2.splat(<f64>(1 - (turn & 2))));
}

function toSphere(row: usize, to: usize): bool {
  if (abs(load<f64>(row)) > 90) return false;
  const latitude = sineAndCosine(load<f64>(row));
  v128.store(to, f64x2.mul(sineAndCosine(load<f64>(row, 8)), f64x2.splat(f64x2.extract_lane(latitude, 1))));
  store<f64>(to, f64x2.extract_lane(latitude, 0), 16);
  return true;
}

function toBits(row: usize, to: usize): void {
  const columns = metric.givenColumns;
  let setBits: u64 = 0;
  let word = to;
  for (let first = 0; first < columns; first += BITS_PER_WORD) {
    const count = min(BITS_PER_WORD, columns - first);
    let bits: u64 = 0;
    for (let bit = 0; bit < count; bit += 2) {
      const at = row + ((<usize>(first + bit)) << 3);
      const two = bit + 1 < count ? v128.load(at) : v128.load64_zero(at);
      bits |= (<u64>i64x2.bitmask(f64x2.ne(two, f64x2.splat(0)))) << bit;
    }
    store<u64>(word, bits);
    word += 8;
    setBits += popcnt(bits);
  }
  store<f64>(word, <f64>setBits);
}

function isAccepted(values: usize, bytes: usize): bool {
  const preparation = metric.preparation;
  const needsSums = preparation === Preparation.Summable || preparation === Preparation.Profile;
  return isWithin(values, bytes, needsSums ? LARGEST_SUMMABLE : f64.MAX_VALUE, preparation === Preparation.Gaps);
}

function prepareRow(row: usize, bytes: usize, to: usize): bool {
  switch (metric.preparation) {
    case Preparation.Direction:
      return toDirection(row, bytes);
    case Preparation.Profile:
      return toProfile(row, bytes);
    case Preparation.Shares:
      return toShares(row, bytes);
    case Preparation.Sphere:
      return toSphere(row, to);
    case Preparation.Presence:
      toBits(row, to);
      return true;
    default:
      return true;
  }
}

function refuse(row: i32): void {
  const address = changetype<usize>(batch) + offsetof<Batch>("refused");
  let first = atomic.load<i32>(address);
  while (row < first && atomic.cmpxchg<i32>(address, first, row) !== first) first = atomic.load<i32>(address);
}

export function prepareBlock(block: i32): void {
  const bytes = (<usize>metric.givenColumns) << 3;
  const start = block * batch.blockSize;
  const end = blockEnd(block);
  const allAccepted = isAccepted(batch.source + <usize>start * bytes, <usize>(end - start) * bytes);
  if (allAccepted && metric.preparation <= Preparation.Summable) return;
  for (let i = start; i < end; i++) {
    const row = batch.source + <usize>i * bytes;
    if (
      !(allAccepted || isAccepted(row, bytes)) ||
      !prepareRow(row, bytes, batch.target + <usize>i * metric.rowBytes)
    ) {
      refuse(i);
      return;
    }
  }
}

/**
 * Has the system map fresh pages, last first, while the caller copies rows in from the front: mapping takes
 * longer than copying. An atomic "or" with 0 cannot undo a write.
 */
export function touchBlock(block: i32): void {
  for (let page = block * batch.blockSize; page < blockEnd(block); page++) {
    atomic.or<i32>(batch.target + ((<usize>(batch.count - 1 - page)) << 12), 0);
  }
}
