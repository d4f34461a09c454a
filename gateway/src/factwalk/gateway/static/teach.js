// Defining a relation to teach, or choosing one to go on with.

import { at, call, get } from "./api.js";
import { typeOptions, TYPES } from "./browse.js";
import { address, busy, count, field, h, select } from "./dom.js";

const HINTS = [
  ["Zolvan is used to treat migraine in adults.", "Zolvan", "migraine"],
  ["Doctors prescribed Kestrin for her asthma.", "Kestrin", "asthma"],
  ["Leave this empty to give just a known pair", "Aspirin", "fever"],
];

function exampleRow(index) {
  const inputs = ["Sentence", "Subject", "Object"].map((part, column) =>
    h("input", {
      "aria-label": `${part} ${index + 1}`,
      placeholder: HINTS[index]?.[column] ?? part,
      maxlength: column ? 200 : 1500,
    }),
  );
  return h(".example", null, inputs);
}

/** Where some words stand whole in a sentence, whatever their letter case. */
function placesOf(words, sentence) {
  const pattern = new RegExp(
    `(?<![\\p{L}\\p{N}])${words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}])`,
    "giu",
  );
  return [...sentence.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
}

function markedUp(sentence, subject, object, number) {
  const [subjects, objects] = [placesOf(subject, sentence), placesOf(object, sentence)];
  const apart = subjects.flatMap((s) => objects.filter((o) => s[1] <= o[0] || o[1] <= s[0]).map((o) => [s, o]));
  if (!apart.length)
    throw new Error(`Example ${number}: the subject and the object must both be words of its sentence.`);
  const ends = apart[0].map(([start, end], index) => ({ start, end, role: index ? "object" : "subject" }));
  let text = sentence.replaceAll("[", "(").replaceAll("]", ")");
  for (const { start, end, role } of ends.sort((a, b) => b.start - a.start)) {
    text = `${text.slice(0, start)}[${text.slice(start, end)}](${role})${text.slice(end)}`;
  }
  return text;
}

/** A row with no sentence is a known pair. A sentence may also carry its own markup. */
function readExamples(rows) {
  const [examples, pairs] = [[], []];
  for (const [index, row] of [...rows.children].entries()) {
    const [sentence, subject, object] = [...row.children].map((input) => input.value.trim());
    if (/\]\(subject\)/i.test(sentence)) examples.push(sentence);
    else if (subject && object && sentence) examples.push(markedUp(sentence, subject, object, index + 1));
    else if (subject && object) pairs.push([subject, object]);
    else if (sentence || subject || object)
      throw new Error(`Example ${index + 1}: give both its subject and its object.`);
  }
  return [examples, pairs];
}

function definition(schemas) {
  const input = (attributes) => h("input", { maxlength: 200, required: true, ...attributes });
  const name = input({ placeholder: "treats", "data-focus": true });
  const schema = input({ value: schemas[0]?.name ?? "my-relations", list: "schemas" });
  const description = input({
    placeholder: "The subject drug is used against the object illness.",
    maxlength: 2000,
    required: false,
  });
  const [subject, object] = [select(typeOptions(TYPES)), select(typeOptions([...TYPES, "DATE", "NUMBER"]))];
  const rows = h(".examples", null, [0, 1, 2].map(exampleRow));
  const add = () => rows.appendChild(exampleRow(rows.children.length)).firstChild.focus();
  const submit = h("button.primary", null, "Find more like these");
  async function start() {
    const [examples, pairs] = readExamples(rows);
    const given = Object.entries({ name, description, subject, object }).filter(([, control]) => control.value.trim());
    const relation = { ...Object.fromEntries(given.map(([key, control]) => [key, control.value.trim()])), examples };
    const saved = await call("POST", "teach", { schema: schema.value.trim(), relation, size: 0 });
    const known = pairs.length ? JSON.stringify(pairs) : null;
    location.hash = address("review", { schema: schema.value.trim(), relation: saved.relation.name, pairs: known });
  }
  return h(
    "form.card.padded.stack",
    { onsubmit: (event) => (event.preventDefault(), busy(submit, start)) },
    h(".pair", null, field("Name", name), field("Schema", schema)),
    h(
      "datalist",
      { id: "schemas" },
      schemas.map((each) => h("option", { value: each.name })),
    ),
    field("What it means", description),
    h(".pair", null, field("Its subject is", subject), field("Its object is", object)),
    h(
      ".field",
      null,
      h(
        ".example.titles",
        null,
        ["Two or three examples", "Subject", "Object"].map((title) => h("span", null, title)),
      ),
      rows,
    ),
    h(".controls", null, h("button", { type: "button", onclick: add }, "Add an example"), h("span.spacer"), submit),
  );
}

function taughtRow(schema, { name, examples, counterexamples }) {
  const link = h("a", { href: address("review", { schema: schema.name, relation: name }) }, name);
  const answers = count(examples.length + counterexamples.length, "sentence");
  return h(
    "li.fact",
    null,
    h("span.triple", null, link, " ", h("span.quiet", null, `in ${schema.name}`)),
    h("span.quiet", null, answers),
  );
}

export async function teachView() {
  const [{ items }, stored] = await Promise.all([get("schemas"), get("documents", { limit: 1 })]);
  const schemas = await Promise.all(
    items.filter((each) => !each.built_in).map((each) => get(at("schemas", each.name))),
  );
  const rows = schemas.flatMap((schema) => schema.relations.map((relation) => taughtRow(schema, relation)));
  const first = h("a", { href: "#/" }, "Extract some from your field");
  return h(
    ".page.narrow",
    null,
    h("h1.welcome", null, "Teach it a relation"),
    h("p.lead", null, "Give a few examples. factwalk finds more in your documents, and learns from each yes or no."),
    !stored.items.length &&
      h("p.notice", null, "No documents are stored yet, so there is nothing to ask about. ", first, " first."),
    definition(schemas),
    rows.length > 0 && [h("h2", null, "Go on teaching"), h("ul.rows.card", null, rows)],
  );
}
