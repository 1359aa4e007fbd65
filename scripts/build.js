import { readdirSync } from "node:fs";

// Steps run in the order of their file names, since later ones inline what earlier ones generate.
const steps = new URL("steps/", import.meta.url);
for (const step of readdirSync(steps).sort()) await import(new URL(step, steps));
