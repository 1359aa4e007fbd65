import { expect } from "vitest";

/** Matches a NearkinError with this code and message. */
export function refusal(code, message) {
  return expect.objectContaining({ name: "NearkinError", code, message: expect.stringMatching(message) });
}
