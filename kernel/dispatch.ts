// The one place where a term's code becomes its type. Everything below `perform` is compiled once for each term.
import { Term } from "./codes";
import { measureList, measureRange } from "./measure";
import { panelTotals } from "./panels";
import { Shortlist } from "./shortlist";
import { metric } from "./state";
import {
  Absolute,
  Bits,
  BrayCurtis,
  Canberra,
  Gower,
  JensenShannon,
  Largest,
  Powers,
  SharedSquares,
  Squares,
  Unequal,
  WeightedAbsolute,
  WeightedSquares,
} from "./terms";
import { searchTree } from "./tree-search";

enum Operation {
  Panel,
  Range,
  Slots,
  Tree,
}

/** `target` is a shortlist, or for a panel where its totals go. The callers below name the rest. */
function perform<T>(operation: Operation, target: usize, a: usize, b: i32, panel: usize, step: usize): void {
  const shortlist = changetype<Shortlist>(target);
  if (operation === Operation.Panel) panelTotals<T>(a, b, panel, target, step);
  else if (operation === Operation.Range) measureRange<T>(shortlist, <i32>a, b);
  else if (operation === Operation.Slots) measureList<T>(shortlist, a, b);
  else searchTree<T>(shortlist, a);
}

function dispatch(operation: Operation, target: usize, a: usize, b: i32, panel: usize, step: usize): void {
  const term = metric.term;
  if (term === Term.Squares) perform<Squares>(operation, target, a, b, panel, step);
  else if (term === Term.WeightedSquares) perform<WeightedSquares>(operation, target, a, b, panel, step);
  else if (term === Term.SharedSquares) perform<SharedSquares>(operation, target, a, b, panel, step);
  else if (term === Term.Absolute) perform<Absolute>(operation, target, a, b, panel, step);
  else if (term === Term.WeightedAbsolute) perform<WeightedAbsolute>(operation, target, a, b, panel, step);
  else if (term === Term.Largest) perform<Largest>(operation, target, a, b, panel, step);
  else if (term === Term.Powers) perform<Powers>(operation, target, a, b, panel, step);
  else if (term === Term.Canberra) perform<Canberra>(operation, target, a, b, panel, step);
  else if (term === Term.BrayCurtis) perform<BrayCurtis>(operation, target, a, b, panel, step);
  else if (term === Term.JensenShannon) perform<JensenShannon>(operation, target, a, b, panel, step);
  else if (term === Term.Unequal) perform<Unequal>(operation, target, a, b, panel, step);
  else if (term === Term.Gower) perform<Gower>(operation, target, a, b, panel, step);
  else perform<Bits>(operation, target, a, b, panel, step);
}

/** One panel against `count` stored rows. Row i's 8 totals go to `target + i * targetBytes`. */
export function measurePanel(rows: usize, count: i32, panel: usize, target: usize, targetBytes: usize): void {
  dispatch(Operation.Panel, target, rows, count, panel, targetBytes);
}

export function scanSlots(shortlist: Shortlist, start: i32, end: i32): void {
  dispatch(Operation.Range, changetype<usize>(shortlist), start, end, 0, 0);
}

export function measureSlots(shortlist: Shortlist, slots: usize, count: i32): void {
  dispatch(Operation.Slots, changetype<usize>(shortlist), slots, count, 0, 0);
}

export function walkTree(shortlist: Shortlist, stack: usize): void {
  dispatch(Operation.Tree, changetype<usize>(shortlist), stack, 0, 0, 0);
}
