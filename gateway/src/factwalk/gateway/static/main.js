// Shows the view that the address names. A view takes the address's parameters, and a signal that it has been left.

import * as browse from "./browse.js";
import { empty, h, put } from "./dom.js";
import { entityView } from "./entity.js";
import { extractView } from "./extract.js";
import { jobsView, jobView } from "./jobs.js";
import { documentView, resultView } from "./reader.js";
import { relationView } from "./relation.js";
import { reviewView } from "./review.js";
import { teachView } from "./teach.js";

const VIEWS = new Map([
  ["", ["extract", extractView]],
  ["result", ["extract", resultView]],
  ["document", ["extract", documentView]],
  ["facts", ["browse", browse.factsView]],
  ["entities", ["browse", browse.entitiesView]],
  ["documents", ["browse", browse.documentsView]],
  ["verdicts", ["browse", browse.verdictsView]],
  ["entity", ["browse", entityView]],
  ["relation", ["browse", relationView]],
  ["teach", ["teach", teachView]],
  ["review", ["teach", reviewView]],
  ["jobs", ["jobs", jobsView]],
  ["job", ["jobs", jobView]],
]);

const main = document.querySelector("main");
let leaving = null;

async function show() {
  const isFirst = !leaving;
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const [name, parameters] = location.hash.slice(2).split("?");
  const [area, view] = VIEWS.get(name) ?? VIEWS.get("");
  for (const link of document.querySelectorAll("[data-area]"))
    link.ariaCurrent = link.dataset.area === area ? "page" : null;
  main.ariaBusy = "true";
  const shown = await view(Object.fromEntries(new URLSearchParams(parameters)), signal).catch((error) =>
    h(".page", null, empty("This cannot be shown", error.message, h("a.button", { href: "#/" }, "Back to the start"))),
  );
  if (signal.aborted) return;
  put(document.getElementById("messages"));
  put(main, shown).ariaBusy = null;
  document.title = [main.querySelector("h1")?.textContent, "factwalk"].filter(Boolean).join(" · ");
  scrollTo(0, 0);
  (main.querySelector("[data-focus]") ?? (isFirst ? null : main))?.focus({ preventScroll: true });
  shown.dispatchEvent(new Event("shown"));
}

addEventListener("hashchange", show);
// A file dropped beside the form would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
show();
