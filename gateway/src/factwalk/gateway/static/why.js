// Why factwalk believes a fact: the tree and the votes of a sentence, or the premises of an inference.

import { call, get } from "./api.js";
import { h, put } from "./dom.js";
import { quotation } from "./text.js";
import { drawTree, treeBox } from "./tree.js";

const VOTERS = new Map([
  ["encoder", "The model that reads the whole sentence"],
  ["walk", "The random walk ties the two ends closely"],
  ["pattern", "A written pattern matches"],
  ["bootstrap", "A learned or accepted pattern matches"],
  ["phrase", "The words between the two ends usually state it"],
  ["implicit", "The relation is implied, as by a title or a demonym"],
  ["taught", "It is like the examples that you taught"],
]);

function explanationOf(evidence, isStored) {
  const shift = isStored ? 0 : evidence.start;
  const ends = {};
  for (const role of ["subject", "object"]) {
    ends[`${role}_start`] = evidence[role].start - shift;
    ends[`${role}_end`] = evidence[role].end - shift;
  }
  return isStored
    ? get("explain", { document: evidence.document, ...ends })
    : call("POST", "explain", { text: evidence.text, ...ends });
}

const detail = (name, ...value) => h(".detail", null, h("span.label", null, name), value);

/** The votes are there at once, and the tree follows. Without a tree, the sentence is still shown. */
export function grounds(evidence, isStored) {
  const box = treeBox();
  explanationOf(evidence, isStored).then(
    (explanation) => drawTree(box, explanation),
    (error) => put(box, quotation(evidence), h("p.quiet", null, error.message)),
  );
  const votes = evidence.methods.map((method) => h("span.tag.vote", { title: VOTERS.get(method) }, method));
  const details = [
    detail("Votes", votes),
    evidence.phrase && detail("Phrase", `“${evidence.phrase}”`),
    evidence.page && detail("Page", String(evidence.page)),
    h("span.key", null, "Bars are the walk’s weights; the bold path joins the two ends."),
  ];
  return h(".grounds", null, box, h(".details", null, details));
}

/** `premises` are rows that the caller has drawn, as it knows where they lead. */
export function inference(rule, premises) {
  const source = premises.length ? "from these facts:" : "from what factwalk knows of places.";
  const title = h(
    "p.quiet",
    null,
    "No sentence says this. It follows by the rule ",
    h("code", null, rule),
    ` ${source}`,
  );
  return h(".premises", null, title, h("ul.rows", null, premises));
}
