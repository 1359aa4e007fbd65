// Measures every row for a block of queries. Eight queries make a panel, which passes over the rows twice as fast
// as they would one by one.
import { PANEL_ROWS } from "./codes";
import { measurePanel, scanSlots } from "./dispatch";
import { packPanels } from "./panels";
import { entered, MOST_ADDED, Shortlist } from "./shortlist";
import { indexed, metric, pointAt } from "./state";

/** The rows are taken in stretches that stay in cache while the queries pass over them. */
const STRETCH_BYTES: usize = 96 * 1024;
/** Fewer queries than this leave too much of a panel empty. */
const LEAST_IN_PANEL = 5;
/** A row's totals against a panel. */
const LINE_BYTES: usize = 8 * PANEL_ROWS;
const TOTALS_BYTES: usize = <usize>MOST_ADDED * LINE_BYTES;

export function scanScratchBytes(queries: i32): usize {
  return TOTALS_BYTES + <usize>(queries + PANEL_ROWS - LEAST_IN_PANEL) * metric.measuredBytes;
}

/** Passes on the totals of up to MOST_ADDED slots to the `count` shortlists of a panel. Most get none. */
function distribute(totals: usize, start: i32, end: i32, shortlists: usize, count: i32): void {
  const totalsEnd = totals + <usize>(end - start) * LINE_BYTES;
  for (let pair = 0; pair < count; pair += 2) {
    const bounds = f64x2(
      Shortlist.at(shortlists, pair).bound,
      Shortlist.at(shortlists, min(pair + 1, count - 1)).bound,
    );
    let allBeyond = i64x2.splat(-1);
    for (let at = totals + (pair << 3); at < totalsEnd; at += LINE_BYTES) {
      allBeyond = v128.and(allBeyond, f64x2.gt(v128.load(at), bounds));
    }
    for (let query = pair; query < min(pair + 2, count); query++) {
      if ((i64x2.bitmask(allBeyond) >> (query - pair)) & 1) continue;
      const shortlist = Shortlist.at(shortlists, query);
      const bound = shortlist.bound;
      let next = shortlist.end;
      for (let slot = start, at = totals + (query << 3); slot < end; slot++, at += LINE_BYTES) {
        next = entered(next, load<f64>(at), slot, <i32>!(load<f64>(at) > bound));
      }
      shortlist.absorb(next);
    }
  }
}

/** The shortlists' queries lie one after another. */
export function scan(shortlists: usize, count: i32, totals: usize): void {
  const bytes = metric.measuredBytes;
  const panels = totals + TOTALS_BYTES;
  const paneled = count % PANEL_ROWS < LEAST_IN_PANEL ? count & -PANEL_ROWS : count;
  packPanels(Shortlist.at(shortlists, 0).query, paneled, metric.rowBytes, bytes, panels);
  const stretch = max(<i32>(STRETCH_BYTES / metric.rowBytes) & -MOST_ADDED, MOST_ADDED);
  for (let first = 0; first < indexed.slots; first += stretch) {
    const last = min(first + stretch, indexed.slots);
    for (let query = 0; query < paneled; query += PANEL_ROWS) {
      const waiting = changetype<usize>(Shortlist.at(shortlists, query));
      for (let start = first; start < last; start += MOST_ADDED) {
        const end = min(start + MOST_ADDED, last);
        measurePanel(pointAt(start), end - start, panels + <usize>query * bytes, totals, LINE_BYTES);
        distribute(totals, start, end, waiting, min(paneled - query, PANEL_ROWS));
      }
    }
    for (let query = paneled; query < count; query++) scanSlots(Shortlist.at(shortlists, query), first, last);
  }
}
