// One fact of the knowledge base, with its evidence from every document.

import { at, get } from "./api.js";
import { address, count, h, paged, put, shortcuts } from "./dom.js";
import { confidence, factRow, learnLabels, triple, VERDICT_KEYS, verdictButtons } from "./facts.js";
import { titleOf } from "./titles.js";
import { quotation } from "./text.js";
import { grounds, inference } from "./why.js";

const LIMIT = 20;

function source(evidence, schema, isOpen) {
  const href = address("document", { id: evidence.document, schema, fact: evidence.statement });
  const link = h("a", { href }, titleOf({ id: evidence.document, metadata: evidence.metadata }));
  const ontoggle = () => tree.children.length === 1 && tree.append(grounds(evidence, true));
  const tree = h("details", { ontoggle, open: isOpen }, h("summary", null, "Tree and votes"));
  const heading = h(
    ".heading",
    null,
    link,
    h("span.quiet", null, evidence.date),
    h("span.spacer"),
    confidence(evidence.confidence),
  );
  return h("li.source", null, heading, quotation(evidence), tree);
}

export async function relationView({ id }, signal) {
  const read = (key, cursor) => get(at("relations", key), { cursor, limit: LIMIT });
  const fact = await read(id);
  const premises = await Promise.all((fact.inferred?.premises ?? []).map((premise) => read(premise)));
  await learnLabels([fact]);
  const [title, standing, rivals] = [h("h1"), h(".details"), h("div")];
  function draw(now) {
    put(title, triple(now, true));
    put(
      standing,
      confidence(now.confidence),
      h("code", null, now.relation),
      h("span.quiet", null, `in the schema ${now.schema}`),
    );
    put(
      rivals,
      now.rivals.length > 0 && [h("h2", null, "Other values"), h("ul.rows.card", null, now.rivals.map(factRow))],
    );
  }
  draw(fact);
  shortcuts(signal, VERDICT_KEYS);
  const pageOf = ({ evidence, next }) => ({ items: evidence, next });
  const sources = await paged(
    async (cursor) => pageOf(cursor ? await read(id, cursor) : fact),
    (evidence) => source(evidence, fact.schema, evidence === fact.evidence[0]),
  );
  return h(
    ".page",
    null,
    h(
      ".heading",
      null,
      title,
      h("span.spacer"),
      verdictButtons(fact, async () => draw(await read(id))),
    ),
    standing,
    fact.inferred && h(".card.padded", null, inference(fact.inferred.rule, premises.map(factRow))),
    sources && [h("h2", null, count(fact.support, "source")), sources],
    rivals,
  );
}
