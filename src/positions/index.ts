export { type Axis, parseAngle } from "./angle.js";
export type { Frame } from "./frames.js";
export {
  type Angle,
  convertFrame,
  type EarthPosition,
  type Position,
  positionRows,
  type SkyPosition,
} from "./position.js";
export { type SeparationOptions, separation } from "./separation.js";
