// The one place where a term's code becomes its type. Everything below `perform` is compiled once for each term.
import { Term } from "./codes";
import { Collector } from "./collector";
import { measureFour, measureRange } from "./measure";
import { pairsBlock } from "./pairs";
import { intAt, metric } from "./state";
import {
  Absolute,
  Bits,
  BrayCurtis,
  Canberra,
  Gower,
  JensenShannon,
  Largest,
  Powers,
  Products,
  SharedSquares,
  Squares,
  sums,
  Unequal,
  WeightedSquares,
} from "./terms";
import { searchTree } from "./tree-search";

enum Operation {
  Pairs,
  Range,
  Slots,
  Tree,
}

function perform<T>(operation: Operation, collector: Collector, a: usize, b: i32): void {
  if (operation === Operation.Pairs) pairsBlock<T>(b);
  else if (operation === Operation.Range) measureRange<T>(collector, <i32>a, b);
  else if (operation === Operation.Slots) {
    const last = b - 1;
    measureFour<T>(
      collector,
      intAt(a, 0),
      intAt(a, min(1, last)),
      intAt(a, min(2, last)),
      intAt(a, last),
      (1 << b) - 1,
    );
  } else if (sums.onlyGrow<T>()) searchTree<T>(collector, a);
}

function dispatch(operation: Operation, collector: Collector, a: usize, b: i32): void {
  const term = metric.term;
  if (term === Term.Squares) perform<Squares>(operation, collector, a, b);
  else if (term === Term.WeightedSquares) perform<WeightedSquares>(operation, collector, a, b);
  else if (term === Term.SharedSquares) perform<SharedSquares>(operation, collector, a, b);
  else if (term === Term.Absolute) perform<Absolute>(operation, collector, a, b);
  else if (term === Term.Largest) perform<Largest>(operation, collector, a, b);
  else if (term === Term.Powers) perform<Powers>(operation, collector, a, b);
  else if (term === Term.Canberra) perform<Canberra>(operation, collector, a, b);
  else if (term === Term.BrayCurtis) perform<BrayCurtis>(operation, collector, a, b);
  else if (term === Term.JensenShannon) perform<JensenShannon>(operation, collector, a, b);
  else if (term === Term.Unequal) perform<Unequal>(operation, collector, a, b);
  else if (term === Term.Gower) perform<Gower>(operation, collector, a, b);
  else if (term === Term.Bits) perform<Bits>(operation, collector, a, b);
  else pairsBlock<Products>(b);
}

export function measurePairs(block: i32): void {
  dispatch(Operation.Pairs, changetype<Collector>(0), 0, block);
}

export function scanSlots(collector: Collector, start: i32, end: i32): void {
  dispatch(Operation.Range, collector, start, end);
}

/** Measures a list of one to four slots. */
export function measureSlots(collector: Collector, slots: usize, count: i32): void {
  dispatch(Operation.Slots, collector, slots, count);
}

export function walkTree(collector: Collector, stack: usize): void {
  dispatch(Operation.Tree, collector, stack, 0);
}
