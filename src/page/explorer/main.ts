/** The explorer's controls. All the work is done in two workers, so that a slow score never holds up the picture. */
import type { Picture } from "../../plot/figure.js";
import { download, pngOf } from "./download.js";
import { Lane } from "./lane.js";
import { type Place, placeClicked, placeKeyed } from "./pointer.js";
import type { Job, Opening, Settings, Source } from "./protocol.js";

const part = <Kind extends HTMLElement = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
const field = (id: string): HTMLInputElement => part(id);
const menu = (id: string): HTMLSelectElement => part(id);
const contentOf = (id: string): Blob => new Blob([part(id).textContent ?? ""], { type: "text/javascript" });

const script = URL.createObjectURL(contentOf("worker"));
const [drawing, scoring] = [new Lane(script), new Lane(script)];
const opening: Opening = JSON.parse(part("opening").textContent ?? "");

const READING = "Reading…";

let openings = 0;
let job: Job | undefined;
let picture: Picture | undefined;
let width = 0;
/** The latest work for each part of the page that is waiting for some. */
const pending = new Map<string, Promise<unknown>>();

/** Dims the parts until the work is done, and then shows its result or its problem. */
async function awaited<Result>(
  label: string,
  ids: string[],
  work: Promise<Result | undefined>,
  show: (result: Result) => void,
  fail?: () => void,
): Promise<void> {
  const mark = (): void => {
    for (const id of ids) part(id).ariaBusy = String(pending.has(label));
    part("status").textContent = [...pending.keys()][0] ?? "";
  };
  pending.set(label, work);
  mark();
  try {
    const result = await work.finally(() => pending.get(label) === work && pending.delete(label));
    if (result !== undefined) show(result);
  } catch (error) {
    part("problem").textContent = (error as Error).message;
    fail?.();
  }
  mark();
}

/** A table that cannot be used leaves the one before it in place. */
function open(source: Source, settings: Partial<Settings>): void {
  part("problem").textContent = "";
  awaited(
    READING,
    ["desk"],
    drawing.ask("open", { source, settings }),
    (opened) => {
      const offer = (id: string, names: string[]): void =>
        menu(id).replaceChildren(...names.map((name) => new Option(name, name)));
      offer("target", opened.targets);
      offer("x", opened.axes);
      offer("y", opened.axes);
      part("description").textContent = opened.description;
      part("credit").textContent = (source.packed && opening.credit) || "";
      part("desk").hidden = false;
      apply({ source, settings: opened.settings });
    },
    () => {
      if (!job) return;
      menu("target").value = job.settings.target;
      refresh();
    },
  );
}

function apply(next: Job): void {
  const { settings } = next;
  if (next.source !== job?.source || settings.x !== job.settings.x || settings.y !== job.settings.y) setPoint();
  job = next;
  for (const id of ["target", "x", "y", "k", "metric", "scale", "weights"] as const)
    field(id).value = String(settings[id] ?? "");
  menu("columns").value = settings.allColumns ? "all" : "axes";
  part("x-name").textContent = settings.x;
  part("y-name").textContent = settings.y;
  part("problem").textContent = "";
  refresh();
}

function refresh(): void {
  if (!job || pending.has(READING)) return;
  width = widthNow();
  draw();
  const show = ({ scoreHtml = "", picturesHtml = "" } = {}): void => {
    part("score").innerHTML = scoreHtml;
    part("more").innerHTML = picturesHtml;
    field("save-csv").disabled = scoreHtml === "";
  };
  awaited("Scoring…", ["score", "more"], scoring.ask("score", { ...job, width }), show, show);
}

function draw(): void {
  // Work on the old table would overtake the reading of the new one.
  if (!job || pending.has(READING)) return;
  const show = (drawn?: Picture, answerHtml = ""): void => {
    picture = drawn;
    part("picture").innerHTML = drawn?.svg ?? "";
    part("answer").innerHTML = answerHtml;
    for (const id of ["save-svg", "save-png"]) field(id).disabled = !drawn;
  };
  const { settings } = job;
  awaited(
    "Drawing…",
    ["picture", "answer"],
    drawing.ask("draw", { ...job, width, point: point() }),
    (drawn) => {
      show(drawn.picture, drawn.answerHtml);
      field("k").placeholder = settings.k ? "auto" : `auto: ${drawn.k}`;
      field("k-slider").value = String(drawn.k);
      for (const id of ["scale", "weights"] as const)
        menu(id).options[0].text = settings[id] ? "automatic" : `auto: ${drawn[id]}`;
    },
    show,
  );
}

function widthNow(): number {
  return Math.max(280, Math.floor(part("picture").clientWidth));
}

function point(): Place | undefined {
  const place: Place = [field("at-x").valueAsNumber, field("at-y").valueAsNumber];
  return place.every(Number.isFinite) ? place : undefined;
}

function setPoint(place?: Place): void {
  field("at-x").value = String(place?.[0] ?? "");
  field("at-y").value = String(place?.[1] ?? "");
}

function change(id: string): void {
  if (!job) return;
  const { source, settings } = job;
  const { value } = field(id);
  if (id === "target") {
    const [x, y] = [settings.x, settings.y].map((axis) => (axis === value ? undefined : axis));
    open(source, { ...settings, target: value, task: undefined, x, y });
  } else if (id === "x" || id === "y") {
    // Choosing the other axis's column swaps the two.
    const other = id === "x" ? "y" : "x";
    apply({
      source,
      settings: { ...settings, [id]: value, [other]: settings[other] === value ? settings[id] : settings[other] },
    });
  } else if (id === "columns") {
    apply({ source, settings: { ...settings, allColumns: value === "all" } });
  } else {
    apply({ source, settings: { ...settings, [id]: value === "" ? undefined : id === "k" ? Number(value) : value } });
  }
}

function openFile(file: File | undefined): void {
  if (file) open({ id: ++openings, name: file.name, blob: file, packed: false }, {});
}

function moveTo(place: Place | undefined, event: Event): void {
  if (!place) return;
  event.preventDefault();
  setPoint(place);
  draw();
}

part("settings").addEventListener(
  "change",
  ({ target }) => target !== part("k-slider") && change((target as HTMLElement).id),
);
part("k-slider").addEventListener("input", () => {
  field("k").value = field("k-slider").value;
  change("k");
});
part("point").addEventListener("input", draw);
part("picture").addEventListener("click", (event) => {
  moveTo(picture && placeClicked(event, part("picture").children[0], picture), event);
});
part("picture").addEventListener("keydown", (event) => moveTo(picture && placeKeyed(event, point(), picture), event));
addEventListener("resize", () => widthNow() !== width && refresh());

part("choose").addEventListener("click", () => part("file").click());
part("file").addEventListener("change", () => {
  openFile(field("file").files?.[0]);
  // Choosing the same file again, once it has been corrected, must count as a change.
  field("file").value = "";
});
for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    event.preventDefault();
    part("explorer").classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer?.files[0]);
  });
}

part("save-svg").addEventListener(
  "click",
  () => picture && download("landscape.svg", new Blob([picture.svg], { type: "image/svg+xml" })),
);
part("save-png").addEventListener("click", async () => picture && download("landscape.png", await pngOf(picture)));
part("save-csv").addEventListener("click", () => {
  if (!job) return;
  awaited("Predicting…", [], scoring.ask("predictions", job), ({ csv }) =>
    download("predictions.csv", new Blob([csv], { type: "text/csv" })),
  );
});

open({ id: 0, name: opening.name, blob: contentOf("table"), packed: true }, opening.settings);
