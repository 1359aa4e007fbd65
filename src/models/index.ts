export type * from "./evaluation-types.js";
export type * from "./types.js";
