import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import type { Data } from "../features/types.js";
import type { Cell } from "../table/table.js";
import type { ClassTally } from "./class-tally.js";
import { type Coverage, FittedModel, rowCount } from "./model.js";
import type { ClassExplanation, ClassPrediction } from "./types.js";
import { plausibleClasses } from "./uncertainty.js";
import type { Neighborhood } from "./voters.js";

type Votes = Pick<ClassExplanation, "votes">;

export class FittedClassifier extends FittedModel<Cell, ClassPrediction, Votes> {
  readonly task = "classification";
  readonly classes: readonly Cell[] = Object.freeze(this.state.classes);
  readonly #tally = this.state.tally as ClassTally;

  probabilities(rows: Data, options: WorkOptions = {}): Float64Matrix {
    checkOptions(options, WORK_OPTIONS, "probabilities");
    const encoded = this.encode(rows, options);
    const shares = createMatrix(rowCount(rows), this.classes.length);
    const { data, columns } = shares;
    data.fill(Number.NaN);
    this.vote(encoded, this.state.k, options, {
      read: (row) => {
        const start = row * columns;
        data.fill(0, start, start + columns);
        for (const label of this.#tally.voted) data[start + label] = this.#tally.shareOf(label);
      },
      copy: (row, from) => data.copyWithin(row * columns, from * columns, (from + 1) * columns),
    });
    return shares;
  }

  protected targetOf(answer: number): Cell {
    return this.classes[answer];
  }

  protected detailOf(answer: number | undefined, near?: Neighborhood, coverage?: Coverage): ClassPrediction {
    if (answer === undefined) return { prediction: null, confidence: null, note: "" };
    const tally = this.#tally;
    const detail = {
      prediction: this.classes[answer],
      confidence: tally.shareOf(answer),
      note: tally.tied ? "tie" : "",
    };
    if (!near || !coverage) return detail;
    return { ...detail, labels: plausibleClasses(tally, near, answer, coverage).map((label) => this.classes[label]) };
  }

  protected extraOf(answer: number | undefined): Votes {
    if (answer === undefined) return { votes: [] };
    const tally = this.#tally;
    const others = Array.from(tally.voted)
      .filter((label) => label !== answer)
      .sort((a, b) => tally.shareOf(b) - tally.shareOf(a) || a - b);
    return { votes: [answer, ...others].map((label) => ({ label: this.classes[label], share: tally.shareOf(label) })) };
  }
}
