// The first view: paste a text or drop files.

import { call, schemaNames } from "./api.js";
import { address, busy, h, query, select } from "./dom.js";
import { showUnstored } from "./reader.js";
import { codePoints, slice } from "./text.js";
import { opening } from "./titles.js";

const SAMPLE = `Inês Carvalho was born in Porto on 14 March 1961. She studied at the University of Edinburgh, and \
married Tomas Lindqvist in 1989.

Carvalho founded Harbour Light Instruments in 1994. The company is headquartered in Bristol and is a subsidiary of \
Norvik Group. Its chief executive, Daniel Okafor, lives in Bath. Okafor never worked for Siemens.`;

// What the user last chose, for when they come back to this view.
const draft = { text: "", schema: "dbpedia", store: true };

async function extractText() {
  const title = opening(draft.text);
  const [result] = (await call("POST", "extract", { ...draft, metadata: { title } })).documents;
  if (draft.store) location.hash = address("document", { id: result.id, schema: result.schema });
  else showUnstored([{ title, text: draft.text, result }]);
}

/** A result carries its text only if that was converted. Where a file does not fit its offsets, the evidence serves. */
function textOf(result, content) {
  const evidence = [...result.relations, ...result.open_relations].flatMap((fact) => fact.evidence);
  const points = codePoints(result.text ?? content);
  if (points.length && evidence.every((each) => slice(points, each.start, each.end) === each.text))
    return slice(points);
  const sparse = [];
  for (const each of evidence) Array.from(each.text).forEach((point, index) => (sparse[each.start + index] = point));
  return Array.from(sparse, (point) => point ?? "\u200b")
    .join("")
    .replace(/\u200b(?!\u200b)/g, "\n");
}

async function extractFiles(files) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  const options = query({ schema: draft.schema, store: draft.store });
  if (draft.store) {
    location.hash = address("job", { id: (await call("POST", `jobs${options}`, form)).id, open: "lone" });
    return;
  }
  const { documents } = await call("POST", `extract${options}`, form);
  const failure = documents.find((outcome) => outcome.error);
  if (failure) throw new Error(failure.error.detail);
  if (!documents.length) throw new Error("These files hold no documents.");
  const content = documents.length === 1 ? await files[0].text() : "";
  const title = (result, index) => (documents.length === files.length ? files[index].name : result.id);
  showUnstored(
    documents.map((result, index) => ({ title: title(result, index), text: textOf(result, content), result })),
  );
}

export async function extractView({ schema }) {
  const names = await schemaNames();
  draft.schema = [schema, draft.schema, names[0]].find((name) => names.includes(name));
  const submit = h("button.primary", null, "Extract facts");
  const send = (files) => files.length && busy(submit, () => extractFiles([...files]));
  const text = h("textarea", {
    "aria-label": "Text",
    placeholder: "Paste English text here, or drop files: text, PDF, Word, HTML, CSV or JSON Lines.",
    required: true,
    "data-focus": true,
    oninput: () => (draft.text = text.value),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  });
  text.value = draft.text;
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => send(picker.files) });
  const keep = h("input", { type: "checkbox", checked: draft.store, onchange: () => (draft.store = keep.checked) });
  const schemas = select(names, draft.schema, { onchange: () => (draft.schema = schemas.value) });
  const hover = (event) => form.classList.toggle("dropping", event.type === "dragover");
  const handlers = {
    onsubmit: (event) => (event.preventDefault(), busy(submit, extractText)),
    ondragover: hover,
    ondragleave: hover,
    ondrop: (event) => (hover(event), send(event.dataTransfer.files)),
  };
  const controls = h(
    ".controls",
    null,
    h("label.inline", null, "Schema", schemas),
    h("label.inline", null, keep, "Keep in the knowledge base"),
    h("span.spacer"),
    h("button", { type: "button", onclick: () => ((picker.value = ""), picker.click()) }, "Choose files"),
    submit,
  );
  const form = h("form.card.composer", handlers, text, picker, controls);
  const sample = h(
    "button.link",
    { onclick: () => ((draft.text = text.value = SAMPLE), text.focus()) },
    "Try a sample",
  );
  return h(
    ".page.narrow",
    null,
    h("h1.welcome", null, "Find the facts in a text"),
    h("p.lead", null, "Each one comes with its evidence, its confidence and the reasons behind it."),
    form,
    h(
      "p.quiet.centred",
      null,
      "Nothing to hand? ",
      sample,
      ". Missing a relation? ",
      h("a", { href: "#/teach" }, "Teach it"),
      ".",
    ),
  );
}
