// How a fact looks, wherever it is shown.

import { at, call, get } from "./api.js";
import { address, busy, count, h, put } from "./dom.js";

const labels = new Map();

/** Wikidata's relations are numbers, so their labels are fetched before any is shown. */
export async function learnLabels(facts) {
  if (labels.size || !facts.some((fact) => /^wdt:P\d+$/.test(fact.relation))) return;
  for (const { name, aliases } of (await get("schemas/wikidata")).relations) labels.set(name, aliases[0]);
}

export const relationLabel = (name) => labels.get(name) ?? name.replace(/^dbo:/, "");

export const typeTag = (type) =>
  h("span.tag.typed", { "data-type": type }, type === "GPE" ? "place" : type.toLowerCase());

function end(argument, linked) {
  const attributes = { "data-type": argument.type, title: argument.value, dir: "auto" };
  if (!linked || !argument.id) return h("span.end", attributes, argument.name);
  return h("a.end", { ...attributes, href: address("entity", { id: argument.id }) }, argument.name);
}

export function triple(fact, linked = false) {
  const relation = h("span.relation", { title: fact.relation }, relationLabel(fact.relation));
  return h("span.triple", null, end(fact.subject, linked), " ", relation, " ", end(fact.object, linked), tags(fact));
}

function tags(fact) {
  const qualifiers = Object.entries(fact.qualifiers).map(([name, value]) =>
    value === true ? name : `${name.replace("_", " ")} ${value}`,
  );
  const notes = [...qualifiers, fact.inferred && "inferred", fact.best === false && !fact.verdict && "outvoted"];
  const verdict = fact.verdict && h(`span.tag.${fact.verdict}`, null, fact.verdict);
  return [...notes.filter(Boolean).map((note) => h("span.tag", null, note)), verdict].map((tag) => tag && [" ", tag]);
}

export function confidence(value) {
  const bar = h("span.bar");
  bar.style.setProperty("--share", value);
  return h("span.confidence", { title: "Confidence" }, bar, (Math.floor(value * 100 + 1e-6) / 100).toFixed(2));
}

/** A row of the knowledge base: its ends lead to their entities, and its sources to its evidence. */
export function factRow(fact) {
  const sources = fact.support && !fact.inferred ? count(fact.support, "source") : "why?";
  const why = h("a.sources", { href: address("relation", { id: fact.id }) }, sources);
  return h("li.fact", { "data-verdict": fact.verdict }, triple(fact, true), why, confidence(fact.confidence));
}

/** Pressing the button that is already down takes the verdict back. */
export function verdictButtons(fact, onchange) {
  const group = h(".verdicts", { role: "group", "aria-label": "Your verdict" });
  async function give(verdict) {
    const path = `${at("relations", fact.id)}/verdict`;
    const withdrawn = fact.verdict === verdict;
    await (withdrawn ? call("DELETE", path) : call("PUT", path, { verdict }));
    fact.verdict = withdrawn ? undefined : verdict;
    press();
    await onchange();
  }
  const button = (value, label, key) =>
    h(
      `button.${value}`,
      { value, "aria-keyshortcuts": key, onclick: () => busy(group, () => give(value)) },
      label,
      hint(key),
    );
  function press() {
    for (const each of group.children) each.ariaPressed = String(each.value === fact.verdict);
  }
  put(group, button("confirmed", "Confirm", "c"), button("rejected", "Reject", "x"));
  press();
  return group;
}

export const hint = (key) => h("kbd", { "aria-hidden": "true" }, key);

export const VERDICT_KEYS = {
  c: () => document.querySelector(".verdicts .confirmed")?.click(),
  x: () => document.querySelector(".verdicts .rejected")?.click(),
};
