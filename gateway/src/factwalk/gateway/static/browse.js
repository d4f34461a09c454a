// The knowledge base as lists: facts, entities, documents, and the facts that users have judged.

import { at, call, download, get, schemaNames } from "./api.js";
import { address, busy, confidenceSlider, empty, h, paged, put, query, select } from "./dom.js";
import { factRow, learnLabels, typeTag } from "./facts.js";
import { titleOf } from "./titles.js";

const LIMIT = 50;
const TABS = { facts: "Facts", entities: "Entities", documents: "Documents", verdicts: "Verdicts" };
const EXPORTS = {
  csv: ["CSV", "factwalk.csv"],
  jsonl: ["JSON Lines", "factwalk.jsonl"],
  turtle: ["Turtle (RDF)", "factwalk.ttl"],
  neo4j: ["Neo4j", "factwalk-neo4j.zip"],
  tac: ["TAC Cold Start", "factwalk-tac.tsv"],
};
export const TYPES = "PERSON ORGANIZATION GPE LOCATION FACILITY WORK PRODUCT EVENT CONCEPT".split(" ");

export const typeOptions = (types) => [["", "Any type"], ...types.map((type) => [type, typeTag(type).textContent])];

const nothingYet = () =>
  empty(
    "The knowledge base is empty",
    "Whatever you extract is gathered here: one entity for each person, body and place, and every fact with its sources.",
    h("a.button.primary", { href: "#/" }, "Extract a document"),
  );

async function nothingLikeThat(title, advice) {
  return (await get("documents", { limit: 1 })).items.length ? empty(title, advice) : nothingYet();
}

function frame(current, tools, list, name = "") {
  const tabs = Object.entries(TABS).map(([view, label]) =>
    h("a", { href: address(view), "aria-current": view === current && "page" }, label),
  );
  const about = { type: "search", placeholder: "Search for a name", "aria-label": "Search for a name" };
  const words = h("input", { ...about, value: name, "data-focus": current === "entities" });
  const onsubmit = (event) => (
    event.preventDefault(),
    (location.hash = address("entities", { name: words.value.trim() }))
  );
  const heading = h(
    ".heading",
    null,
    h("h1", null, "Knowledge base"),
    h("span.spacer"),
    h("form.search", { onsubmit }, words),
  );
  return h(
    ".page",
    null,
    heading,
    h("nav.tabs.wide", { "aria-label": "Lists" }, tabs),
    tools && h(".tools", null, tools),
    list,
  );
}

/** A list that is drawn again when its filters change. The address follows, so that Back returns to the same list. */
async function filtered(view, filters, draw) {
  const holder = h("div");
  let latest = 0;
  async function change(changes) {
    const turn = ++latest;
    const list = await draw(Object.assign(filters, changes));
    if (turn !== latest) return;
    put(holder, list);
    if (holder.isConnected) history.replaceState(null, "", address(view, filters));
  }
  await change({});
  return [holder, change];
}

function exporter(filters) {
  const format = select(
    Object.entries(EXPORTS).map(([name, [label]]) => [name, label]),
    "csv",
    { "aria-label": "Format" },
  );
  const save = () => download(`export${query({ ...filters, format: format.value })}`, EXPORTS[format.value][1]);
  const button = h("button", { onclick: () => busy(button, save) }, "Export");
  return h(".joined", null, format, button);
}

export async function factsPage(filters, cursor) {
  const page = await get("relations", { ...filters, cursor, limit: LIMIT });
  await learnLabels(page.items);
  return page;
}

export async function factsView({ schema, relation, min_confidence }) {
  const filters = { schema, relation, min_confidence };
  const draw = async () =>
    (await paged((cursor) => factsPage(filters, cursor), factRow)) ??
    nothingLikeThat("No fact matches", "Try another schema or relation, or a lower confidence.");
  const [names, [list, change]] = await Promise.all([schemaNames(), filtered("facts", filters, draw)]);
  const setting = (name) => (event) => change({ [name]: event.target.value.trim() });
  const tools = [
    select([["", "All schemas"], ...names], schema, { "aria-label": "Schema", onchange: setting("schema") }),
    h("input", {
      placeholder: "Relation, such as dbo:spouse",
      "aria-label": "Relation",
      value: relation,
      onchange: setting("relation"),
    }),
    confidenceSlider(Number(min_confidence) || 0.05, (least) => change({ min_confidence: least })),
    h("span.spacer"),
    exporter(filters),
  ];
  return frame("facts", tools, list);
}

function entityRow({ id, name, type, names }) {
  const others = names.filter((other) => other !== name).join(", ");
  const link = h("a.end", { href: address("entity", { id }), "data-type": type }, name);
  return h("li.fact", null, h("span.triple", null, link, " ", h("span.quiet", null, others)), typeTag(type));
}

export async function entitiesView({ name, type }) {
  const filters = { name, type };
  const draw = async () =>
    (await paged((cursor) => get("entities", { ...filters, cursor, limit: LIMIT }), entityRow)) ??
    nothingLikeThat("No entity has that name", "Search for the start of a name, or of any word in it.");
  const [list, change] = await filtered("entities", filters, draw);
  const types = select(typeOptions(TYPES), type, {
    "aria-label": "Type",
    onchange: () => change({ type: types.value }),
  });
  const page = frame("entities", types, list, name);
  page.querySelector("[type=search]").addEventListener("input", (event) => change({ name: event.target.value.trim() }));
  return page;
}

export function documentRow(summary) {
  const link = h("a", { href: address("document", { id: summary.id }) }, titleOf(summary));
  return h("li.fact", null, h("span.triple", null, link), h("span.quiet", null, summary.date));
}

export async function documentsView() {
  return frame(
    "documents",
    null,
    await paged((cursor) => get("documents", { cursor, limit: LIMIT }), documentRow, nothingYet()),
  );
}

async function verdictRow({ id, verdict, relation }) {
  await learnLabels(relation ? [relation] : []);
  const gone = h("span.triple.quiet", null, `A ${verdict} fact that no stored document states`);
  const row = relation ? factRow(relation) : h("li.fact", null, gone);
  const withdraw = async () => (await call("DELETE", `${at("relations", id)}/verdict`), row.remove());
  const button = h("button", { onclick: () => busy(button, withdraw) }, "Take back");
  row.append(button);
  return row;
}

export async function verdictsView() {
  const nothing = empty(
    "No verdicts yet",
    "Open any fact to confirm or reject it. A rejected one stays out of queries and exports.",
  );
  return frame(
    "verdicts",
    null,
    await paged((cursor) => get("verdicts", { cursor, limit: LIMIT }), verdictRow, nothing),
  );
}
