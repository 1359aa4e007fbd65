// Presence and absence. A stored row is its packed bits and then their count; the total is the bits that differ.
import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";
import { BITS_PER_WORD, Ending, Preparation, Term } from "../engine/codes.generated.js";
import { createSpace, type Space } from "./space.js";

export function binary(columns: number, ending: Ending, parameter = 1): Space {
  const words = Math.ceil(columns / BITS_PER_WORD);
  // These two can be small however many bits differ.
  const isBounded = ending !== Ending.RussellRao && ending !== Ending.Yule;
  return createSpace(Term.Bits, columns, {
    ending,
    parameter,
    preparation: Preparation.Presence,
    measuredColumns: words,
    storedColumns: words + 1,
    norm: isBounded ? 1 : 0,
  });
}

export function matching(columns: number): Space {
  return binary(columns, Ending.Divide, columns);
}

/** On zeros and ones Hamming is simple matching, which is far quicker, for as long as no other value turns up. */
export function hamming(columns: number, samples: readonly Matrix[]): Space {
  if (!samples.every(isZeroOrOne)) return createSpace(Term.Unequal, columns, { parameter: columns, hasBoxes: true });
  return { ...matching(columns), admits: isZeroOrOne, restore: (stored) => unpack(stored, columns) };
}

function isZeroOrOne({ data }: Matrix): boolean {
  for (let i = 0; i < data.length; i++) {
    // One comparison, which is guessed right for zeros and ones alike.
    if (data[i] * (1 - data[i]) !== 0) return false;
  }
  return true;
}

function unpack(stored: Float64Matrix, columns: number): Matrix {
  const bytes = new Uint8Array(stored.data.buffer, stored.data.byteOffset);
  const matrix = createMatrix(stored.rows, columns);
  for (let row = 0; row < stored.rows; row++) {
    for (let column = 0; column < columns; column++) {
      const word = row * stored.columns + Math.floor(column / BITS_PER_WORD);
      const bit = column % BITS_PER_WORD;
      matrix.data[row * columns + column] = (bytes[8 * word + (bit >> 3)] >> (bit & 7)) & 1;
    }
  }
  return matrix;
}
