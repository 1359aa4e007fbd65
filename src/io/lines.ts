import { counted, shown } from "../core/words.js";
import type { Fields } from "./fields.js";

/** Each row's line in its file. Only the rows that do not follow on from the one before take any room. */
export class LineNumbers {
  private readonly rows: number[] = [];
  private readonly offsets: number[] = [];
  private offset = Number.NaN;

  add(row: number, line: number): void {
    if (line - row === this.offset) return;
    this.offset = line - row;
    this.rows.push(row);
    this.offsets.push(this.offset);
  }

  lineOf(row: number): number {
    let [low, high] = [0, this.rows.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.rows[middle] <= row) low = middle;
      else high = middle - 1;
    }
    return row + this.offsets[low];
  }
}

const LINES_NAMED = 10;

/** The lines that were left out, as one sentence for each reason. */
export class LeftOut {
  private readonly unit: string;
  private readonly byReason = new Map<string, { lines: number[]; count: number; example?: Fields }>();

  constructor(unit: string) {
    this.unit = unit;
  }

  add(reason: string, line: number, example?: Fields): void {
    const entry = this.byReason.get(reason) ?? { lines: [], count: 0, example };
    if (++entry.count <= LINES_NAMED) entry.lines.push(line);
    this.byReason.set(reason, entry);
  }

  take(): string[] {
    const sentences = [...this.byReason].map(([reason, { lines, count, example }]) => {
      const more = count > lines.length ? ` and ${counted(count - lines.length, "more", "more")}` : "";
      const text = example?.filter((cell) => cell !== "" && cell !== null).join(" ");
      return `Left out ${this.unit}${count > 1 ? "s" : ""} ${lines.join(", ")}${more} ${reason}${text ? ` (${shown(text)})` : ""}.`;
    });
    this.byReason.clear();
    return sentences;
  }
}
