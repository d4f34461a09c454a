// One entity: its names, the graph around it, its facts, and where it is mentioned.

import { at, get } from "./api.js";
import { factsPage } from "./browse.js";
import { address, count, h, paged } from "./dom.js";
import { factRow, learnLabels, typeTag } from "./facts.js";
import { drawGraph } from "./graph.js";
import { titlesOf } from "./titles.js";

const SITES = [
  ["http://www.wikidata.org/entity/", "Wikidata"],
  ["http://dbpedia.org/resource/", "DBpedia"],
  ["https://sws.geonames.org/", "GeoNames"],
];

/** Only known sites become links. An id in the user's own reference may be any text. */
function linkTag(link) {
  const [, site] = SITES.find(([start]) => link.startsWith(start)) ?? [];
  return site ? h("a.tag.vote", { href: link, title: link }, `${site} ↗`) : h("span.tag", null, link);
}

/** As much as stays legible. */
const reach = () => (innerWidth > 760 ? { hops: 2, limit: 24 } : { hops: 1, limit: 10 });

async function mentionsPage({ mentions, next }) {
  const byDocument = Map.groupBy(mentions, (mention) => mention.document);
  const title = await titlesOf([...byDocument.keys()]);
  return { items: [...byDocument].map(([id, own]) => [id, title(id), own]), next };
}

function mentionRow([id, title, mentions]) {
  const link = h("a", { href: address("document", { id }) }, title);
  return h("li.fact", null, h("span.triple", null, link), h("span.quiet", null, count(mentions.length, "mention")));
}

export async function entityView({ id }, signal) {
  const path = at("entities", id);
  const [entity, around] = await Promise.all([get(path, { limit: 20 }), get(`${path}/neighbourhood`, reach())]);
  await learnLabels(around.relations);
  const factsAs = (end) => paged((cursor) => factsPage({ [end]: entity.id }, cursor), factRow);
  const [own, others, mentions] = await Promise.all([
    factsAs("subject"),
    factsAs("object"),
    paged(async (cursor) => mentionsPage(cursor ? await get(path, { cursor, limit: 20 }) : entity), mentionRow),
  ]);
  const names = entity.names.filter((name) => name !== entity.name);
  const graph = h(".graph", { role: "img", "aria-label": "The graph of the facts that are listed beside it" });
  const caption = `${around.truncated ? "The nearest facts. " : ""}Choose an entity to walk there, or a line for its evidence.`;
  const section = (title, list) => list && [h("h2", null, title), list];
  const hasGraph = around.relations.length > 0;
  return h(
    ".page.wide",
    { onshown: () => hasGraph && drawGraph(graph, around, signal) },
    h(".heading", null, h("h1", { dir: "auto" }, entity.name), typeTag(entity.type), entity.links.map(linkTag)),
    names.length > 0 && h("p.quiet", null, `Also called ${names.join(", ")}`),
    h(
      hasGraph ? ".columns" : "div",
      null,
      hasGraph && h("figure.card", null, graph, h("figcaption", null, caption)),
      h(
        ".lists",
        null,
        !hasGraph && h("p.quiet", null, "No stored fact is about it."),
        section("Facts about it", own),
        section("Facts that point to it", others),
        section("Mentioned in", mentions),
      ),
    ),
  );
}
