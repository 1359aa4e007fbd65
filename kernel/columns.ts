// One pass over rows, for scaling: column statistics, and then a step with the shifted rows while they are in cache.
// A vector may reach past the end of a row. What lands in such a lane is padding that the host never reads.
import { ColumnStep } from "./codes";
import { addCrossProducts, multiplyRows, put } from "./products";
import { batch, blockEnd, columnPass } from "./state";

export function setColumnPass(step: i32, columns: i32, outputs: i32, pieceRows: i32, operand: usize): void {
  columnPass.step = step;
  columnPass.columns = columns;
  columnPass.outputs = outputs;
  columnPass.pieceRows = pieceRows;
  columnPass.operand = operand;
}

/**
 * Scratch goes by block and not by thread, so that sums do not depend on who took which block. It holds the record,
 * a piece of shifted rows and the cross products. In the target, 32 bytes follow each block's rows for what spills.
 */
export function columnsBlock(block: i32): void {
  const columns = columnPass.columns;
  const stride = (<usize>((columns + 3) & -4)) << 3;
  const outputBytes = (<usize>columnPass.outputs) << 3;
  const record = batch.scratch + <usize>block * batch.scratchBytes;
  const shifted = record + 7 * stride;
  for (let first = block * batch.blockSize; first < blockEnd(block); first += columnPass.pieceRows) {
    const count = min(columnPass.pieceRows, blockEnd(block) - first);
    const target = batch.target + <usize>first * outputBytes + 32 * <usize>block;
    centerColumns(batch.source + ((<usize>(first * columns)) << 3), count, columns, shifted, stride, record);
    if (columnPass.step === ColumnStep.CrossProducts) {
      addCrossProducts(shifted, count, stride, shifted + <usize>columnPass.pieceRows * stride);
    } else if (columnPass.step === ColumnStep.Multiply) {
      multiplyRows(shifted, count, columns, stride, columnPass.operand, target, outputBytes);
    } else if (columnPass.step === ColumnStep.Divide) {
      divideRows(shifted, count, stride, columnPass.operand, target, outputBytes);
    }
  }
}

function divideRows(rows: usize, count: i32, stride: usize, divisors: usize, target: usize, rowBytes: usize): void {
  for (let row: usize = 0; row < <usize>count; row++) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      v128.store(
        target + row * rowBytes + at,
        f64x2.div(v128.load(rows + row * stride + at), v128.load(divisors + at)),
      );
    }
  }
}

/**
 * Writes each value × factor − center to the target, and adds the rows to each column's running statistics, skipping NaN.
 * `record` holds seven rows of `stride` bytes: factors, centers, minima, maxima, counts, sums and squares.
 */
function centerColumns(rows: usize, count: i32, columns: i32, target: usize, stride: usize, record: usize): void {
  const rowBytes = (<usize>columns) << 3;
  for (let column: usize = 0; column < rowBytes; column += 16) {
    const at = record + column;
    const factor = v128.load(at);
    const center = v128.load(at + stride);
    let minimum = v128.load(at + 2 * stride);
    let maximum = v128.load(at + 3 * stride);
    let present = i64x2.splat(0);
    let sum = f64x2.splat(0);
    let square = sum;
    let to = target + column;
    for (let from = rows + column, end = from + <usize>count * rowBytes; from < end; from += rowBytes) {
      const value = v128.load(from);
      const isNumber = f64x2.eq(value, value);
      const centered = f64x2.sub(f64x2.mul(value, factor), center);
      const term = v128.and(centered, isNumber);
      v128.store(to, centered);
      to += stride;
      minimum = f64x2.pmin(minimum, value);
      maximum = f64x2.pmax(maximum, value);
      present = i64x2.sub(present, isNumber);
      sum = f64x2.add(sum, term);
      square = f64x2.add(square, f64x2.mul(term, term));
    }
    v128.store(at + 2 * stride, minimum);
    v128.store(at + 3 * stride, maximum);
    put(at + 4 * stride, f64x2.convert_low_i32x4_s(i32x4.shuffle(present, present, 0, 2, 0, 2)), true);
    put(at + 5 * stride, sum, true);
    put(at + 6 * stride, square, true);
  }
}
