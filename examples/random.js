let state = 1;

/** From 0 to 1, and the same on every run: the Park–Miller generator. */
export function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
