// A round of k-means: each source row whose margin is used up goes to the nearest of the far rows, which are the centres.
// Each block keeps sums of its own, so they do not depend on which thread takes it.
import { ASSIGNED_TOGETHER, PANEL_ROWS } from "./codes";
import { measurePanel } from "./dispatch";
import { batch, blockEnd, floatAt, intAt, metric, pairs, setFloat, setInt } from "./state";

/** The host writes this at the batch's target. */
@unmanaged
class Round {
  /** f64 by row. A margin is how much nearer the row's own centre is than any other, and a cost its weighted square. */
  weights: usize;
  margins: usize;
  costs: usize;
  /** i32 by row; −1 for none yet. */
  clusters: usize;
  /** f64 by cluster: what the centres' last moves take off its rows' margins. */
  losses: usize;
  /** A row for each cluster, about which its sums are taken, so that rows far from 0 lose no precision. */
  origins: usize;
  /** f64 by block and cluster: the weighted sum of each column, the weight, and the number of rows. */
  sums: usize;
}

function addRow(round: Round, block: i32, cluster: i32, row: usize, weight: f64): void {
  const bytes = metric.rowBytes;
  const origin = round.origins + <usize>cluster * bytes;
  const sums = round.sums + <usize>(block * pairs.count + cluster) * (bytes + 16);
  for (let at: usize = 0; at < bytes; at += 8) {
    store<f64>(sums + at, load<f64>(sums + at) + weight * (load<f64>(row + at) - load<f64>(origin + at)));
  }
  v128.store(sums + bytes, f64x2.add(v128.load(sums + bytes), f64x2(weight, Math.sign(weight))));
}

/** `totals` are the row's squares from the centres. On a tie it stays where it is. */
// @inline
function settle(round: Round, block: i32, number: i32, row: usize, totals: usize): void {
  const count = pairs.count;
  if (count & 1) setFloat(totals, count, Infinity);
  let firsts = f64x2.splat(Infinity);
  let seconds = firsts;
  for (let at = totals, end = totals + ((<usize>count) << 3); at < end; at += 16) {
    const two = v128.load(at);
    seconds = f64x2.pmin(seconds, f64x2.pmax(firsts, two));
    firsts = f64x2.pmin(firsts, two);
  }
  const others = f64x2.shuffle(firsts, firsts, 1, 0);
  seconds = f64x2.pmin(f64x2.pmin(seconds, f64x2.shuffle(seconds, seconds, 1, 0)), f64x2.pmax(firsts, others));
  const least = f64x2.extract_lane(f64x2.pmin(firsts, others), 0);
  const weight = floatAt(round.weights, number);
  setFloat(round.margins, number, sqrt(f64x2.extract_lane(seconds, 0)) - sqrt(least));
  setFloat(round.costs, number, weight * least);

  const own = intAt(round.clusters, number);
  if (own >= 0 && !(floatAt(totals, own) > least)) return;
  let nearest = 0;
  while (floatAt(totals, nearest) > least) nearest++;
  if (own >= 0) addRow(round, block, own, row, -weight);
  addRow(round, block, nearest, row, weight);
  setInt(round.clusters, number, nearest);
}

/** The scratch holds some rows' numbers, copies of those rows, and their totals. */
export function assignBlock(block: i32, scratch: usize): void {
  const round = changetype<Round>(batch.target);
  const bytes = metric.rowBytes;
  const copies = scratch + 4 * ASSIGNED_TOGETHER;
  const totals = copies + bytes * ASSIGNED_TOGETHER;
  const totalsBytes = (<usize>((pairs.count + PANEL_ROWS - 1) & -PANEL_ROWS)) << 3;
  const margins = round.margins;
  const losses = round.losses;
  const clusters = round.clusters;
  for (let next = block * batch.blockSize, end = blockEnd(block); next < end; ) {
    let count = 0;
    for (; next < end && count < ASSIGNED_TOGETHER; next++) {
      const margin = floatAt(margins, next) - floatAt(losses, max(intAt(clusters, next), 0));
      setFloat(margins, next, margin);
      // Written always and counted sometimes, since a branch here could not be predicted.
      setInt(scratch, count, next);
      count += <i32>!(margin > 0);
    }
    for (let i = 0; i < count; i++) {
      const row = batch.source + <usize>intAt(scratch, i) * bytes;
      // The last vector may run over, into a place that is written later.
      for (let at: usize = 0; at < bytes; at += 16) v128.store(copies + <usize>i * bytes + at, v128.load(row + at));
    }
    for (let first: usize = 0; first < <usize>pairs.count; first += PANEL_ROWS) {
      measurePanel(copies, count, pairs.panels + first * bytes, totals + (first << 3), totalsBytes);
    }
    for (let i = 0; i < count; i++) {
      settle(round, block, intAt(scratch, i), copies + <usize>i * bytes, totals + <usize>i * totalsBytes);
    }
  }
}
