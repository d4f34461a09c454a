// A document with its entities marked, beside its facts. Choosing a fact lights up its evidence and shows why.

import { at, call, get, schemaNames } from "./api.js";
import { address, confidenceSlider, count, empty, h, put, select, shortcuts } from "./dom.js";
import { confidence, learnLabels, triple, typeTag, VERDICT_KEYS, verdictButtons } from "./facts.js";
import { DocumentText } from "./text.js";
import { titleOf } from "./titles.js";
import { grounds, inference } from "./why.js";

const USUAL = 0.6;
const LOWEST = 0.05;
const ROWS = 200;

let unstored = [];

export function showUnstored(documents) {
  unstored = documents;
  location.hash = address("result");
}

const preview = async ({ id, text, date }, options) =>
  (await call("POST", "extract", { id, text, date, store: false, ...options })).documents[0];

export async function resultView({ number = 0, schema }, signal) {
  const shown = unstored[number];
  if (!shown) throw new Error("This result was not kept, so it went when the page was reloaded.");
  const source = { id: shown.result.id, text: shown.text, title: shown.title };
  const result = schema && schema !== shown.result.schema ? await preview(source, { schema }) : shown.result;
  const onchange = (event) => (location.hash = address("result", { number: event.target.value }));
  const others = unstored.map(({ title }, index) => [String(index), title]);
  const chooser = others.length > 1 && select(others, number, { "aria-label": "Document", onchange });
  return new Reader(source, result, false).view(
    (schema) => address("result", { number, schema }),
    signal,
    null,
    chooser,
  );
}

/** In a schema that it is not stored in, a document is extracted only to be shown. */
export async function documentView({ id, schema, fact }, signal) {
  const stored = await get(at("documents", id));
  const kept = schema ? stored.results.find((result) => result.schema === schema) : stored.results[0];
  const reader = new Reader(
    { ...stored, title: titleOf(stored) },
    kept ?? (await preview(stored, { schema })),
    Boolean(kept),
  );
  return reader.view((schema) => address("document", { id, schema }), signal, fact);
}

class Reader {
  constructor(source, result, isStored) {
    Object.assign(this, {
      source,
      result,
      isStored,
      least: USUAL,
      rows: ROWS,
      isOpen: false,
      chosen: null,
      entity: null,
    });
    this.weaker = null;
    this.text = new DocumentText(source.text, result.entities);
    this.tabs = h(".tabs");
    this.list = h(".facts");
    this.why = h("section.why.card", { hidden: true, "aria-label": "Why" });
    // The explanation takes its room from the list, which must not hide the chosen fact.
    new ResizeObserver(() =>
      this.list.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" }),
    ).observe(this.list);
    this.text.element.addEventListener("click", (event) => this.narrow(event.target.dataset.entity));
  }

  async view(addressIn, signal, wanted, chooser) {
    const [names] = await Promise.all([schemaNames(), learnLabels(this.result.relations), this.readVerdicts()]);
    const { result } = this;
    const onchange = (event) => (location.hash = addressIn(event.target.value));
    const heading = h(
      ".heading",
      null,
      h("h1", null, this.source.title),
      chooser,
      !this.isStored && h("span.tag", null, "not stored"),
      h("span.spacer"),
      h("label.inline", null, "Schema", select([...new Set([...names, result.schema])], result.schema, { onchange })),
      confidenceSlider(USUAL, (least) => this.lower(least)),
    );
    const types = [...new Set(result.entities.filter((entity) => entity.mentions.length).map((entity) => entity.type))];
    const panes = [
      h("section.card.pane", null, h(".pane-head", null, types.map(typeTag)), this.text.element),
      h("section.card.pane", { "aria-label": "Facts" }, h(".pane-head", null, this.tabs), this.list),
    ];
    shortcuts(signal, {
      ...VERDICT_KEYS,
      j: () => this.step(1),
      k: () => this.step(-1),
      escape: () => this.choose(null),
    });
    this.list.addEventListener("keydown", (event) => this.arrow(event));
    const first = [...result.relations, ...result.open_relations].find((fact) => fact.id === wanted);
    this.isOpen = result.open_relations.includes(first);
    this.draw();
    const notices = result.notices.map((notice) => h("p.notice", null, notice));
    return h(
      ".reader",
      { onshown: () => first && this.choose(first) },
      heading,
      notices,
      h(".panes", null, panes),
      this.why,
    );
  }

  async readVerdicts() {
    if (!this.isStored) return;
    const { items } = await get("verdicts", { document: this.source.id });
    const given = new Map(items.map(({ id, verdict }) => [id, verdict]));
    for (const fact of [...this.result.relations, ...this.result.open_relations]) fact.verdict = given.get(fact.id);
  }

  /** What lies under the usual threshold is not in a result. It is fetched when first wanted, and never stored. */
  async lower(least) {
    this.least = least;
    if (least < USUAL && !this.weaker) {
      const all = await preview(this.source, { schema: this.result.schema, min_confidence: LOWEST });
      const known = new Set([...this.result.relations, ...this.result.open_relations].map((fact) => fact.id));
      const weak = (facts) => facts.filter((fact) => !known.has(fact.id)).map((fact) => ({ ...fact, isWeak: true }));
      await learnLabels(all.relations);
      this.weaker = { relations: weak(all.relations), open_relations: weak(all.open_relations) };
    }
    this.draw();
  }

  narrow(entity) {
    this.entity = this.result.entities.find((each) => each.id === entity) ?? null;
    this.draw();
  }

  facts(kind) {
    const isAbout = (fact) => !this.entity || [fact.subject.id, fact.object.id].includes(this.entity.id);
    const weaker = (this.weaker?.[kind] ?? []).filter((fact) => fact.confidence < USUAL);
    const place = (fact) => (fact.inferred ? Number.MAX_SAFE_INTEGER : (fact.evidence[0]?.start ?? 0));
    const sure = [...this.result[kind], ...weaker].filter((fact) => fact.confidence >= this.least && isAbout(fact));
    return sure.sort((a, b) => place(a) - place(b));
  }

  draw() {
    const [named, open] = [this.facts("relations"), this.facts("open_relations")];
    const tab = (label, isOpen) => {
      const onclick = () => ((this.isOpen = isOpen), this.draw(), this.tabs.children[Number(isOpen)].focus());
      return h("button", { "aria-pressed": String(isOpen === this.isOpen), onclick }, label);
    };
    const filter = this.entity && h("button.tag", { onclick: () => this.narrow(null) }, `${this.entity.name} ×`);
    put(this.tabs, tab(count(named.length, "fact"), false), tab(count(open.length, "open relation"), true), filter);
    this.shown = this.isOpen ? open : named;
    if (!this.shown.includes(this.chosen)) this.choose(null);
    const more = h("button.more", { onclick: () => ((this.rows += ROWS), this.draw()) }, "Show more");
    const rows = this.shown.slice(0, this.rows).map((fact) => this.row(fact));
    const nothing = empty(
      "Nothing found",
      "Try a lower confidence or another schema, or teach the relation that you need.",
    );
    put(this.list, rows.length ? h("ul.rows", null, rows) : nothing, this.shown.length > this.rows && more);
  }

  row(fact) {
    const state = { "aria-pressed": String(fact === this.chosen), "data-verdict": fact.verdict };
    const onclick = () => this.choose(fact);
    return h("li", null, h("button.fact", { ...state, onclick }, triple(fact), confidence(fact.confidence)));
  }

  arrow(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) (event.preventDefault(), this.step(by));
  }

  step(by) {
    const next = this.shown[this.shown.indexOf(this.chosen) + by];
    if (next) this.choose(next);
  }

  choose(fact, sentence = 0) {
    this.chosen = fact;
    this.why.hidden = !fact;
    const index = this.shown.indexOf(fact);
    if (index >= this.rows) ((this.rows = index + ROWS), this.draw());
    if (fact) put(this.why, this.whyHeading(fact, sentence), this.reasons(fact, sentence));
    const buttons = [...this.list.querySelectorAll("button.fact")];
    for (const [row, button] of buttons.entries()) button.ariaPressed = String(row === index);
    buttons[index]?.focus();
    this.text.light(fact ? this.evidenceOf(fact).slice(sentence) : []);
  }

  premisesOf(fact) {
    const all = [...this.result.relations, ...(this.weaker?.relations ?? [])];
    return all.filter((other) => fact.inferred.premises.includes(other.id));
  }

  evidenceOf(fact) {
    return fact.inferred ? this.premisesOf(fact).flatMap((premise) => this.evidenceOf(premise)) : fact.evidence;
  }

  whyHeading(fact, sentence) {
    const isKept = this.isStored && !fact.isWeak;
    const total = fact.inferred ? 0 : fact.evidence.length;
    const next = h(
      "button",
      { onclick: () => this.choose(fact, (sentence + 1) % total) },
      `Sentence ${sentence + 1} of ${total}`,
    );
    const judged = async () => (await this.readVerdicts(), this.draw());
    const close = h("button.plain", { "aria-label": "Close", onclick: () => this.choose(null) }, "×");
    const title = h("h2", null, triple({ ...fact, verdict: null }, isKept));
    return h(
      ".heading",
      null,
      title,
      h("span.spacer"),
      total > 1 && next,
      isKept && verdictButtons(fact, judged),
      close,
    );
  }

  reasons(fact, sentence) {
    if (!fact.inferred) return grounds(fact.evidence[sentence], this.isStored);
    return inference(
      fact.inferred.rule,
      this.premisesOf(fact).map((premise) => this.row(premise)),
    );
  }
}
