// Every source row against every far row, which are packed in panels: pdist, cdist and matrix products.
import { Ending, PANEL_ROWS, Term } from "./codes";
import { measurePanel } from "./dispatch";
import { distanceOf, LARGEST_TOTAL, SMALLEST_TOTAL } from "./endings";
import { panelProducts } from "./products";
import { batch, blockEnd, metric, pairs } from "./state";

/** Turns totals into distances: two at a time, where the ending is one instruction. */
function finishRow(row: usize, totals: usize, start: i32): void {
  const ending = metric.ending;
  const count = pairs.count;
  const divisor = f64x2.splat(metric.parameter);
  for (let column = start; column < count; column++) {
    const at = totals + ((<usize>column) << 3);
    if (ending <= Ending.Euclidean && column + 1 < count) {
      const two = v128.load(at);
      const safe = v128.and(f64x2.gt(two, f64x2.splat(SMALLEST_TOTAL)), f64x2.lt(two, f64x2.splat(LARGEST_TOTAL)));
      if (ending !== Ending.Euclidean || i64x2.bitmask(safe) === 3) {
        v128.store(at, ending === Ending.Divide ? f64x2.div(two, divisor) : f64x2.sqrt(two));
        column++;
        continue;
      }
    }
    store<f64>(at, distanceOf(load<f64>(at), row, pairs.rows + <usize>column * metric.rowBytes));
  }
}

/** A row of the target is as long as the far rows fill whole panels. */
export function pairsBlock(block: i32): void {
  const first = block * batch.blockSize;
  const count = blockEnd(block) - first;
  const bytes = metric.measuredBytes;
  const rows = batch.source + <usize>first * metric.rowBytes;
  const targetBytes = (<usize>((pairs.count + PANEL_ROWS - 1) & -PANEL_ROWS)) << 3;
  const target = batch.target + <usize>first * targetBytes;
  for (let column = max(first + pairs.diagonal, 0) & -PANEL_ROWS; column < pairs.count; column += PANEL_ROWS) {
    const panel = pairs.panels + <usize>column * bytes;
    const to = target + ((<usize>column) << 3);
    if (metric.term === Term.Products) panelProducts(rows, count, bytes, panel, metric.givenColumns, to, targetBytes);
    else measurePanel(rows, count, panel, to, targetBytes);
  }
  if (metric.ending === Ending.Divide && metric.parameter === 1) return;
  for (let i = 0; i < count; i++) {
    finishRow(rows + <usize>i * metric.rowBytes, target + <usize>i * targetBytes, max(first + i + pairs.diagonal, 0));
  }
}
