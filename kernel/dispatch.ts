// The one place where a term's code becomes its type. Everything below `perform` is compiled once for each term.
import { Term } from "./codes";
import { measureList, measureRange } from "./measure";
import { Products, pairsBlock } from "./pairs";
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
  WeightedSquares,
} from "./terms";
import { searchTree } from "./tree-search";

enum Operation {
  Pairs,
  Range,
  Slots,
  Tree,
}

function perform<T>(operation: Operation, shortlist: Shortlist, a: usize, b: i32): void {
  if (operation === Operation.Pairs) pairsBlock<T>(b);
  else if (operation === Operation.Range) measureRange<T>(shortlist, <i32>a, b);
  else if (operation === Operation.Slots) measureList<T>(shortlist, a, b);
  else searchTree<T>(shortlist, a);
}

function dispatch(operation: Operation, shortlist: Shortlist, a: usize, b: i32): void {
  const term = metric.term;
  if (term === Term.Squares) perform<Squares>(operation, shortlist, a, b);
  else if (term === Term.WeightedSquares) perform<WeightedSquares>(operation, shortlist, a, b);
  else if (term === Term.SharedSquares) perform<SharedSquares>(operation, shortlist, a, b);
  else if (term === Term.Absolute) perform<Absolute>(operation, shortlist, a, b);
  else if (term === Term.Largest) perform<Largest>(operation, shortlist, a, b);
  else if (term === Term.Powers) perform<Powers>(operation, shortlist, a, b);
  else if (term === Term.Canberra) perform<Canberra>(operation, shortlist, a, b);
  else if (term === Term.BrayCurtis) perform<BrayCurtis>(operation, shortlist, a, b);
  else if (term === Term.JensenShannon) perform<JensenShannon>(operation, shortlist, a, b);
  else if (term === Term.Unequal) perform<Unequal>(operation, shortlist, a, b);
  else if (term === Term.Gower) perform<Gower>(operation, shortlist, a, b);
  else if (term === Term.Bits) perform<Bits>(operation, shortlist, a, b);
  else pairsBlock<Products>(b);
}

export function measurePairs(block: i32): void {
  dispatch(Operation.Pairs, changetype<Shortlist>(0), 0, block);
}

export function scanSlots(shortlist: Shortlist, start: i32, end: i32): void {
  dispatch(Operation.Range, shortlist, start, end);
}

export function measureSlots(shortlist: Shortlist, slots: usize, count: i32): void {
  dispatch(Operation.Slots, shortlist, slots, count);
}

export function walkTree(shortlist: Shortlist, stack: usize): void {
  dispatch(Operation.Tree, shortlist, stack, 0);
}
