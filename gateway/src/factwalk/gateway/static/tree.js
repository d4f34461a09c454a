// A sentence's dependency tree as arcs, with the walk's weight under each context word.

import { h, svg } from "./dom.js";

const GAP = 16;
const RISE = 17;
const ruler = document.createElement("canvas").getContext("2d");

/** A word also leaves room for the label of an arc from its neighbour. */
function centres({ words, heads, labels }) {
  ruler.font = `600 14px ${getComputedStyle(document.body).fontFamily}`;
  let right = 0;
  let before = -Infinity;
  const hangsOn = (word, head) => (heads[word] === head && labels[word] !== "punct" ? 6 * labels[word].length + 20 : 0);
  const boxes = words.map((word, index) => {
    const width = Math.max(ruler.measureText(word).width, /\w/.test(word) ? 26 : 0);
    const x = Math.max(
      right + (width + GAP) / 2,
      before + hangsOn(index, index - 1),
      before + hangsOn(index - 1, index),
    );
    [before, right] = [x, x + (width + GAP) / 2];
    return { x, width };
  });
  return [boxes, right];
}

/** Each arc stands one level above the highest that it spans. Punctuation has none, as it is no part of the walk. */
function arcsOf({ heads, labels }) {
  const arcs = heads
    .map((head, word) => ({ head, word, left: Math.min(head, word), right: Math.max(head, word) }))
    .filter((arc) => arc.head !== arc.word && labels[arc.word] !== "punct")
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  for (const [index, arc] of arcs.entries()) {
    const under = arcs.slice(0, index).filter((other) => arc.left <= other.left && other.right <= arc.right);
    arc.level = 1 + Math.max(0, ...under.map((other) => other.level));
  }
  return arcs;
}

function drawArc(arc, explanation, boxes, floor) {
  const way = Math.sign(arc.word - arc.head);
  const [from, to, top] = [boxes[arc.head].x + 5 * way, boxes[arc.word].x, floor - RISE * arc.level];
  const walked = explanation.on_path[arc.word] && explanation.on_path[arc.head];
  const bend = 7 * way;
  return svg(
    "g",
    { class: walked ? "arc walked" : "arc" },
    svg("path", { d: `M${from} ${floor}V${top + 7}q0 -7 ${bend} -7H${to - bend}q${bend} 0 ${bend} 7V${floor - 4}` }),
    svg("polygon", { points: `${to - 3},${floor - 5} ${to + 3},${floor - 5} ${to},${floor + 1}` }),
    svg("text", { x: (from + to) / 2, y: top + 3 }, explanation.labels[arc.word]),
  );
}

function drawWord(word, index, explanation, { x }, floor) {
  const weight = explanation.weights[index];
  return svg(
    "g",
    { class: "word" },
    svg("text", { x, y: floor + 20 }, word),
    weight > 0 && [
      svg("rect", { class: "track", x: x - 14, y: floor + 29, width: 28, height: 4, rx: 2 }),
      svg("rect", { class: "weight", x: x - 14, y: floor + 29, width: 28 * Math.min(weight, 1), height: 4, rx: 2 }),
      svg("text", { class: "figure", x, y: floor + 46 }, weight.toFixed(2)),
    ],
  );
}

function drawEnd(role, [first, stop], boxes, floor) {
  const left = boxes[first].x - boxes[first].width / 2 - 5;
  const width = boxes[stop - 1].x + boxes[stop - 1].width / 2 + 5 - left;
  return svg(
    "g",
    { class: "role", "data-role": role },
    svg("rect", { x: left, y: floor + 4, width, height: 23, rx: 5 }),
    svg("text", { class: "figure", x: left + width / 2, y: floor + 42 }, role),
  );
}

/** Fills a scrolling box that is already on the page, and scrolls to the first end. */
export function drawTree(box, explanation) {
  const [boxes, width] = centres(explanation);
  const arcs = arcsOf(explanation);
  const floor = RISE * Math.max(1, ...arcs.map((arc) => arc.level)) + 10;
  const weighted = explanation.words.filter((_, index) => explanation.weights[index] >= 0.5).join(", ");
  const picture = svg(
    "svg",
    { width, height: floor + 52, role: "img", "aria-label": `The dependency tree. Its heaviest words: ${weighted}` },
    ["subject", "object"].map((role) => drawEnd(role, explanation[role], boxes, floor)),
    arcs.map((arc) => drawArc(arc, explanation, boxes, floor)),
    explanation.words.map((word, index) => drawWord(word, index, explanation, boxes[index], floor)),
  );
  box.replaceChildren(picture);
  const [first, last] = [Math.min, Math.max].map(
    (pick) => boxes[pick(explanation.subject[0], explanation.object[0])].x,
  );
  box.scrollTo(Math.min(first - 60, (first + last - box.clientWidth) / 2), box.scrollHeight);
}

export const treeBox = () => h(".tree", { tabindex: 0 });
