import type { Frame, Picture } from "../../plot/figure.js";

export type Place = [x: number, y: number];

const ARROWS = new Map<string, Place>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, -1]],
  ["ArrowUp", [0, 1]],
]);
const STEPS_ACROSS = 50;

/** The values under a click, unless it missed every frame. */
export function placeClicked(event: MouseEvent, shown: Element, { frames, width }: Picture): Place | undefined {
  const box = shown.getBoundingClientRect();
  const [left, top] = [event.clientX - box.left, event.clientY - box.top].map((length) => (length * width) / box.width);
  for (const frame of frames) {
    const shares: Place = [(left - frame.left) / frame.width, 1 - (top - frame.top) / frame.height];
    if (shares.every((share) => share >= 0 && share <= 1)) return placeAt(frame, shares);
  }
  return undefined;
}

/** Where an arrow key moves the point, which starts in the middle. Shift moves it further. */
export function placeKeyed(
  { key, shiftKey }: KeyboardEvent,
  from: Place | undefined,
  { frames: [frame] }: Picture,
): Place | undefined {
  const arrow = ARROWS.get(key);
  if (!arrow) return undefined;
  const shares = [frame.x, frame.y].map(([low, high], i) => {
    const share = from ? (from[i] - low) / (high - low) + (arrow[i] * (shiftKey ? 5 : 1)) / STEPS_ACROSS : 0.5;
    return Math.min(0.99, Math.max(0.01, share));
  });
  const place = placeAt(frame, shares);
  return from ? (place.map((value, i) => (arrow[i] === 0 ? from[i] : value)) as Place) : place;
}

/** Rounded to about a pixel, so that the numbers are ones a person might type. */
function placeAt(frame: Frame, shares: readonly number[]): Place {
  return [frame.x, frame.y].map(([low, high], i) => {
    const unit = 10 ** Math.floor(Math.log10((high - low) / 200));
    return Number((Math.round((low + shares[i] * (high - low)) / unit) * unit).toPrecision(15));
  }) as Place;
}
