// Answering questions about a relation, one key each. Every answer is saved as it is given.

import { at, call, download, get } from "./api.js";
import { address, busy, count, empty, h, put, report, shortcuts } from "./dom.js";
import { hint } from "./facts.js";

const END = /\[([^[\]]*)\]\((subject|object)\)/i;
const LISTS = [
  ["examples", "Accepted"],
  ["counterexamples", "Rejected"],
  ["patterns", "Patterns"],
];

function endsIn(example) {
  const pieces = example.split(END);
  return { [pieces[2].toLowerCase()]: pieces[1], [pieces[5].toLowerCase()]: pieces[4] };
}

function sentence(example) {
  const [before, first, firstRole, between, second, secondRole, after] = example.split(END);
  const end = (words, role) => h("span", { "data-role": role.toLowerCase() }, words);
  return h("p.quotation", { dir: "auto" }, before, end(first, firstRole), between, end(second, secondRole), after);
}

function claim(example, name) {
  const { subject, object } = endsIn(example);
  const end = (words, role) => h("span", { "data-role": role }, words);
  return [end(subject, "subject"), " ", h("span.relation", null, name), " ", end(object, "object")];
}

export async function reviewView({ schema, relation, pairs }, signal) {
  const stored = (await get(at("schemas", schema))).relations.find((each) => each.name === relation);
  if (!stored) throw new Error(`The schema ${schema} has no relation ${relation}.`);
  return new Review(schema, stored, JSON.parse(pairs ?? "[]")).view(signal);
}

class Review {
  constructor(schema, relation, pairs) {
    Object.assign(this, { schema, relation, pairs, waiting: [], history: [], rounds: 0, size: 0 });
    this.saving = Promise.resolve();
    this.question = h(".question", { "aria-live": "polite" });
    this.progress = h(".heading");
    this.notices = h("div");
    this.learned = h("aside.card.learned", { "aria-label": "What it has learned" });
    this.outcome = h(".outcome", { role: "status" });
  }

  view(signal) {
    const commands = {
      y: () => this.answer(true),
      n: () => this.answer(false),
      s: () => this.answer(null),
      u: () => this.undo(),
    };
    const once = Object.entries(commands).map(([key, command]) => [key, (event) => event.repeat || command()]);
    shortcuts(signal, Object.fromEntries(once));
    const button = (kind, label, key) =>
      h(`button${kind}`, { onclick: commands[key], "aria-keyshortcuts": key }, label, hint(key));
    const answers = [button(".confirmed", "Yes", "y"), button(".rejected", "No", "n"), button("", "Skip", "s")];
    this.buttons = h(".controls.answers", null, answers, h("span.spacer"), button("", "Undo", "u"));
    const save = async () => (
      await this.saving,
      download(`${at("schemas", this.schema)}?format=yaml`, `${this.schema}.yaml`)
    );
    const apply = h("button.primary", { onclick: () => busy(apply, () => this.apply()) }, "Apply to stored documents");
    const title = [h("h1", { dir: "auto" }, this.relation.name), h("span.quiet", null, `in ${this.schema}`)];
    this.drawLearned();
    return h(
      ".page.wide",
      { onshown: () => this.nextRound() },
      h(".heading", null, title, h("span.spacer"), h("button", { onclick: save }, "Download schema"), apply),
      h("p.quiet", null, this.relation.description),
      this.outcome,
      this.notices,
      h(
        ".columns.review",
        null,
        h("section.card.padded.asking", null, this.progress, this.question, this.buttons),
        this.learned,
      ),
    );
  }

  /** Calls go one after another, so that a round always learns from all the answers before it. */
  send(fields) {
    const body = { schema: this.schema, relation: this.relation.name, size: 0, ...fields };
    const sent = this.saving.then(() => call("POST", "teach", body));
    this.saving = sent.then(({ relation }) => ((this.relation = relation), this.drawLearned())).catch(() => {});
    return sent;
  }

  async nextRound() {
    const turn = (this.turn = Symbol());
    const skipped = this.history
      .filter(({ accepted }) => accepted === null)
      .map(({ question }) => question.pattern ?? question.examples[0]);
    this.draw(
      h(
        ".empty",
        null,
        h("span.spinner"),
        h("p", null, this.rounds ? "Learning from your answers…" : "Searching your documents…"),
      ),
    );
    const round = await this.send({ pairs: this.pairs, skipped: skipped.slice(-1000), size: 8 }).catch(report);
    if (turn !== this.turn) return;
    if (!round)
      return this.draw(
        empty(
          "The search failed",
          "Your answers are saved.",
          h("button", { onclick: () => this.nextRound() }, "Try again"),
        ),
      );
    put(
      this.notices,
      round.notices.map((notice) => h("p.notice", null, notice)),
    );
    Object.assign(this, { waiting: round.questions, size: round.questions.length, rounds: this.rounds + 1 });
    this.draw(empty("Nothing more to ask", "Store more documents to go on, or apply what it has learned."));
  }

  async answer(accepted) {
    const question = this.waiting.shift();
    if (!question) return;
    this.history.push({ question, accepted });
    const saved = accepted === null || this.send({ answers: [{ ...question, accepted }] });
    if (this.waiting.length) this.draw();
    await Promise.all([saved, this.waiting.length || this.nextRound()]);
  }

  async undo() {
    const last = this.history.pop();
    if (!last) return;
    this.turn = null;
    this.size = Math.max(this.size, this.waiting.unshift(last.question));
    this.draw();
    if (last.accepted !== null) await this.send({ answers: [{ ...last.question, accepted: null }] });
  }

  draw(otherwise) {
    const [question] = this.waiting;
    const done = this.size - this.waiting.length;
    const dots = Array.from({ length: this.size }, (_, index) => h(index < done ? "i.done" : "i"));
    const answers = count(this.history.filter(({ accepted }) => accepted !== null).length, "answer");
    put(
      this.progress,
      h("span.label", null, `Round ${this.rounds || 1}`),
      h("span.dots", null, dots),
      h("span.spacer"),
      h("span.quiet", null, answers),
    );
    for (const button of this.buttons.querySelectorAll("button")) button.ariaDisabled = String(!question);
    this.buttons.lastChild.ariaDisabled = String(!this.history.length);
    put(this.question, question ? this.wording(question) : otherwise);
  }

  wording({ pattern, examples, matches }) {
    const { name } = this.relation;
    if (!pattern) return [sentence(examples[0]), h("p.claim", null, claim(examples[0], name), " ?")];
    const about = h("p.quiet", null, count(matches, "sentence"), " share the pattern ", h("code", null, pattern));
    return [
      about,
      h(".several", null, examples.map(sentence)),
      h("p.claim", null, "Do all like these say ", h("span.relation", null, name), " ?"),
    ];
  }

  drawLearned() {
    const sections = LISTS.map(([list, title]) => {
      const rows = this.relation[list].toReversed().map((item) => this.learnedRow(item, list === "patterns"));
      return [h("h2", null, title, " ", h("span.tag", null, String(rows.length))), h("ul", null, rows)];
    });
    put(this.learned, sections);
  }

  learnedRow(item, isPattern) {
    const answer = isPattern ? { pattern: item, accepted: null } : { examples: [item], accepted: null };
    const words = isPattern
      ? h("code", null, item)
      : h("span", { title: item }, endsIn(item).subject, " → ", endsIn(item).object);
    const forget = h(
      "button.plain",
      { "aria-label": `Forget ${words.textContent}`, onclick: () => this.send({ answers: [answer] }) },
      "×",
    );
    return h("li", null, words, forget);
  }

  async apply() {
    await this.saving;
    const [bar, figures] = [h("progress", { "aria-label": "Progress" }), h("span")];
    put(this.outcome, figures, bar);
    let [cursor, documents, facts, failures] = [null, 0, 0, 0];
    do {
      const page = await call("POST", "apply", { schema: this.schema, cursor, limit: 25 });
      [cursor, documents, facts, failures] = [
        page.next,
        documents + page.documents,
        facts + page.facts,
        failures + page.failures.length,
      ];
      Object.assign(bar, { max: page.total || 1, value: documents });
      put(
        figures,
        `${count(facts, "fact")} in ${count(documents, "document")}`,
        failures > 0 && `; ${failures} could not be read`,
      );
    } while (cursor);
    const href = address("facts", { schema: this.schema, relation: this.relation.name });
    bar.replaceWith(h("a", { href }, "See the facts"));
  }
}
