// A document's text with spans marked in it. Offsets count code points, and JavaScript's strings do not.

import { h, put } from "./dom.js";

const BLOCK = 3000;

export const codePoints = (text) => (/[\ud800-\udbff]/.test(text) ? Array.from(text) : text);

export function slice(points, start, end) {
  const part = points.slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

/** The text from `start` to `end`, cut wherever a span begins or ends. Each piece takes the attributes of its spans. */
export function marked(points, spans, start = 0, end = points.length) {
  const cuts = [...new Set([start, end, ...spans.flatMap((span) => [span.start, span.end])])];
  const bounds = cuts.filter((cut) => start <= cut && cut <= end).sort((a, b) => a - b);
  return bounds.slice(1).map((stop, index) => {
    const over = spans.filter((span) => span.start <= bounds[index] && stop <= span.end);
    const words = slice(points, bounds[index], stop);
    return over.length ? h("span", Object.assign({}, ...over.map((span) => span.attributes)), words) : words;
  });
}

/** The two ends of a piece of evidence, as spans. */
export const endsOf = (evidence, shift = 0) =>
  ["subject", "object"].map((role) => ({
    start: evidence[role].start - shift,
    end: evidence[role].end - shift,
    attributes: { "data-role": role },
  }));

export const quotation = (evidence) =>
  h("p.quotation", { dir: "auto" }, marked(codePoints(evidence.text), endsOf(evidence, evidence.start)));

/** Line ends that only wrap a sentence become spaces. The length stays the same. */
function unwrapped(text) {
  const breaksLine = (end, offset) => /[^\n\r]{40}[^.!?:"”\s]$/.test(text.slice(Math.max(0, offset - 41), offset));
  return text.replace(/\r?\n(?=\S)/g, (end, offset) => (breaksLine(end, offset) ? " ".repeat(end.length) : end));
}

/** Blocks end at a line's end where there is one. */
function blockEnd(points, start) {
  const ahead = Array.from(points.slice(start + BLOCK, start + 4 * BLOCK));
  const found = [(c) => c === "\n", (c, at) => c === " " && ahead[at - 1] === "."].map((test) => ahead.findIndex(test));
  return Math.min(points.length, start + BLOCK + 1 + (found.find((at) => at >= 0) ?? ahead.length));
}

/** A block is marked only once it comes into view, so a book opens as fast as a page. */
export class DocumentText {
  constructor(text, entities) {
    this.points = codePoints(unwrapped(text));
    this.blocks = [];
    this.lit = [];
    this.element = h(".document", { tabindex: 0, role: "region", "aria-label": "The document" });
    const watcher = new IntersectionObserver((seen) => {
      for (const { target } of seen.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        this.draw(this.blocks.find((block) => block.element === target));
      }
    });
    for (let start = 0, end; start < this.points.length; start = end) {
      end = blockEnd(this.points, start);
      const element = h(".block", null, slice(this.points, start, end));
      this.blocks.push({ start, end, element, mentions: [] });
      this.element.append(element);
      watcher.observe(element);
    }
    this.place(entities);
  }

  /** Shorter mentions come later, so that the inner one of two shows. */
  place(entities) {
    const mentions = entities.flatMap((entity) =>
      entity.mentions.map(({ start, end, kind }) => {
        const title = `${entity.name} · ${entity.type.toLowerCase()}`;
        return {
          start,
          end,
          attributes: { "data-type": entity.type, "data-kind": kind, "data-entity": entity.id, title },
        };
      }),
    );
    let index = 0;
    for (const mention of mentions.sort((a, b) => a.start - b.start || b.end - a.end)) {
      while (this.blocks[index]?.end <= mention.start) index += 1;
      this.blocks[index]?.mentions.push(mention);
    }
  }

  draw(block) {
    const lit = this.lit.filter((span) => span.start < block.end && block.start < span.end);
    block.isLit = lit.length > 0;
    put(block.element, marked(this.points, [...block.mentions, ...lit], block.start, block.end));
  }

  /** Lights up some evidence in place of any before, and scrolls to the first. */
  light(evidence) {
    this.lit = evidence.flatMap((each) => [{ ...each, attributes: { "data-evidence": true } }, ...endsOf(each)]);
    const touched = (block) => evidence.some((each) => each.start < block.end && block.start < each.end);
    for (const block of this.blocks) if (block.isLit || touched(block)) this.draw(block);
    const first = this.element.querySelector("[data-evidence]");
    if (!first) return;
    const above = first.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
    const room = this.element.clientHeight;
    if (above < 0 || above > room - 100) this.element.scrollTop += above - room / 4;
  }
}
