import { copyFileSync, mkdirSync } from "node:fs";

// PNGs are drawn with this font, so that they look the same on a machine that has none.
const from = "node_modules/@expo-google-fonts/arimo";
mkdirSync("dist/fonts", { recursive: true });
for (const weight of ["400Regular", "700Bold"]) {
  copyFileSync(`${from}/${weight}/Arimo_${weight}.ttf`, `dist/fonts/Arimo_${weight}.ttf`);
}
copyFileSync(`${from}/LICENSE_FONT`, "dist/fonts/LICENSE.txt");
