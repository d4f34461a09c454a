// An entity's neighbourhood, drawn by Cytoscape. That is large, so it is loaded only here.

import { address } from "./dom.js";
import { relationLabel } from "./facts.js";

const LONGEST_LABEL = 36;

const shortened = (name) => (name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name);

/** All the facts between two ends share one line. A literal is a node of its subject's own. */
function elementsOf({ entities, relations }, colour) {
  const nodes = new Map();
  const edges = new Map();
  function node({ id, name, type }, key = id) {
    nodes.set(key, {
      id: key,
      label: shortened(name),
      colour: colour(`--${type}`),
      isEntity: Boolean(id),
      isCentre: id === entities[0].id,
    });
    return key;
  }
  for (const fact of relations.toSorted((a, b) => Boolean(a.inferred) - Boolean(b.inferred))) {
    const [source, target] = [
      node(fact.subject),
      node(fact.object, fact.object.id ?? `${fact.subject.id} ${fact.object.name}`),
    ];
    const key = [source, target].sort().join();
    if (!edges.has(key))
      edges.set(key, { id: fact.id, source, target, names: new Set(), inferred: Boolean(fact.inferred) });
    if (source === edges.get(key).source) edges.get(key).names.add(relationLabel(fact.relation));
  }
  const labelled = [...edges.values()].map(({ names: [first, ...others], ...edge }) => ({
    ...edge,
    label: shortened(first) + (others.length ? ` +${others.length}` : ""),
  }));
  return [...nodes.values(), ...labelled].map((data) => ({ data }));
}

function styleOf(colour) {
  const text = { label: "data(label)", "font-family": getComputedStyle(document.body).fontFamily };
  const backed = {
    "text-background-color": colour("--card"),
    "text-background-opacity": 0.9,
    "text-background-padding": 2,
  };
  const line = { width: 1.5, "line-color": colour("--line-strong"), "target-arrow-color": colour("--line-strong") };
  const name = {
    "font-size": 13,
    color: colour("--ink"),
    "text-valign": "bottom",
    "text-margin-y": 5,
    "text-wrap": "wrap",
  };
  const styles = {
    node: {
      ...text,
      ...backed,
      ...name,
      "text-max-width": 120,
      width: 20,
      height: 20,
      "background-color": "data(colour)",
    },
    "node[?isEntity]": { "text-events": "yes" },
    "node[!isEntity]": { shape: "round-rectangle", width: 11, height: 11, color: colour("--quiet") },
    "node.upper": { "text-valign": "top", "text-margin-y": -5 },
    "node[?isCentre]": { width: 34, height: 34, "font-weight": 600, "font-size": 15 },
    edge: { ...text, ...backed, ...line, "font-size": 11, color: colour("--quiet"), "text-rotation": "autorotate" },
    "edge[source]": { "curve-style": "straight", "target-arrow-shape": "triangle", "text-events": "yes" },
    "edge[?inferred]": { "line-style": "dashed" },
  };
  return Object.entries(styles).map(([selector, style]) => ({ selector, style }));
}

/** Rings around the centre, each entity's share of the circle by the number of ends beyond it. */
function ringPositions(graph, stretch) {
  const centre = graph.nodes("[?isCentre]")[0];
  const near = centre.neighborhood("node");
  const placed = new Set([centre, ...near.toArray()].map((node) => node.id()));
  const beyond = (node) =>
    node
      .neighborhood("node")
      .toArray()
      .filter((far) => !placed.has(far.id()) && placed.add(far.id()));
  const branches = near.map((node) => [node, beyond(node)]);
  const slots = branches.reduce((sum, [, far]) => sum + Math.max(1, far.length * 0.6), 0);
  const radius = Math.max(150, 11 * slots);
  const positions = { [centre.id()]: { x: 0, y: 0 } };
  const at = (slot, reach, turn = (2 * Math.PI * slot) / Math.max(slots, 3) + 0.4) => ({
    x: Math.cos(turn) * reach * stretch,
    y: Math.sin(turn) * reach,
  });
  let slot = 0;
  for (const [node, far] of branches) {
    const width = Math.max(1, far.length * 0.6);
    positions[node.id()] = at(slot + width / 2, radius);
    far.forEach((end, index) => (positions[end.id()] = at(slot + (width * (index + 0.5)) / far.length, radius + 135)));
    slot += width;
  }
  return positions;
}

export async function drawGraph(container, neighbourhood, signal) {
  const { default: cytoscape } = await import("./vendor/cytoscape-3.35.1.min.js");
  if (signal.aborted) return;
  const colour = (name) => getComputedStyle(container).getPropertyValue(name).trim();
  const options = {
    container,
    elements: elementsOf(neighbourhood, colour),
    style: styleOf(colour),
    layout: { name: "preset" },
  };
  const graph = cytoscape({ ...options, minZoom: 0.3, maxZoom: 1.3, boxSelectionEnabled: false });
  const stretch = Math.min(1.4, Math.max(0.8, container.clientWidth / container.clientHeight));
  graph.layout({ name: "preset", positions: ringPositions(graph, stretch), padding: 24 }).run();
  graph.nodes().forEach((node) => void node.toggleClass("upper", node.position("y") < 0));
  graph.on("tap", "node[?isEntity]", ({ target }) => (location.hash = address("entity", { id: target.id() })));
  graph.on("tap", "edge", ({ target }) => (location.hash = address("relation", { id: target.id() })));
  graph.on("mouseover mouseout", "node[?isEntity], edge", ({ type }) =>
    container.classList.toggle("pointing", type === "mouseover"),
  );
  signal.addEventListener("abort", () => setTimeout(() => graph.destroy()));
}
