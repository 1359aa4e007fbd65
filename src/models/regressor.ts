import type { MeanTally } from "./mean-tally.js";
import { type Coverage, FittedModel } from "./model.js";
import type { Aggregate, ValuePrediction } from "./types.js";
import type { Neighborhood } from "./voters.js";

export class FittedRegressor extends FittedModel<number, ValuePrediction, object> {
  readonly task = "regression";
  readonly aggregate: Aggregate = this.state.aggregate ?? "mean";

  protected targetOf(answer: number): number {
    return answer;
  }

  protected detailOf(answer: number | undefined, _near?: Neighborhood, coverage?: Coverage): ValuePrediction {
    if (answer === undefined) return { prediction: null, spread: null, note: "" };
    const detail = { prediction: answer, spread: (this.state.tally as MeanTally).spreadAbout(answer), note: "" };
    return coverage ? { ...detail, interval: [answer - coverage.limit, answer + coverage.limit] } : detail;
  }

  protected extraOf(): object {
    return {};
  }
}
