/** What went wrong, for programs that handle some failures and not others. */
export type ErrorCode =
  /** A value that cannot be used: NaN, infinity, a latitude of 120, a word among numbers. */
  | "BAD_VALUE"
  /** Ragged rows, a wrong width, or no rows. */
  | "BAD_SHAPE"
  /** An unknown option, or one out of range. */
  | "BAD_OPTION"
  | "UNKNOWN_COLUMN"
  /** A file that is missing, unreadable, damaged or ambiguous, or that cannot be written. */
  | "BAD_FILE"
  /** Input past a stated limit. */
  | "TOO_LARGE"
  /** A worker thread or an outside program failed. */
  | "JOB_FAILED";

/** Every error that nearkin raises on purpose. The message names the place and the remedy. */
export class NearkinError extends Error {
  override readonly name = "NearkinError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
