import type { Task } from "../../features/types.js";
import type { MetricName } from "../../metrics/types.js";
import type { Weights } from "../../models/types.js";
import type { Picture } from "../../plot/figure.js";
import type { ScaleMethod } from "../../scaling/scaler.js";

/** A file that was dropped, or the table packed into the page. Only workers read it. */
export interface Source {
  /** Differs from one opening to the next. */
  id: number;
  name: string;
  blob: Blob;
  packed: boolean;
}

/** What is left out is chosen as the library chooses it. */
export interface Settings {
  target: string;
  task?: Task;
  x: string;
  y: string;
  /** Compare rows on every useful column, and not on the axes alone. */
  allColumns: boolean;
  k?: number;
  metric: MetricName;
  scale?: ScaleMethod | "none";
  weights?: Weights;
}

/** What the command puts in the page beside the table. */
export interface Opening {
  name: string;
  credit?: string;
  settings: Partial<Settings>;
}

export interface Job {
  source: Source;
  settings: Settings;
}

/** The work that the page can ask for. Strings named `html` are escaped already. */
export interface Tasks {
  /** Reads the table, and completes the settings. */
  open(request: { source: Source; settings: Partial<Settings> }): {
    description: string;
    targets: string[];
    axes: string[];
    settings: Settings;
  };
  draw(request: Job & { width: number; point?: [x: number, y: number] }): {
    picture: Picture;
    k: number;
    weights: Weights;
    scale: string;
    answerHtml: string;
  };
  score(request: Job & { width: number }): { scoreHtml: string; picturesHtml: string };
  predictions(request: Job): { csv: string };
}

export type Request<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
export type Result<Name extends keyof Tasks> = ReturnType<Tasks[Name]>;

export interface Message<Name extends keyof Tasks = keyof Tasks> {
  name: Name;
  request: Request<Name>;
}

export type Reply = { result: unknown } | { problem: string };
