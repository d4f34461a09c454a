// Builds elements. Every string becomes a text node, so nothing that a document says is ever parsed as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return put(element, children);
}

/** `h("a.quiet", {href}, "text")` */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = fill(document.createElement(tag || "div"), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces an element's children. Those that are false, null or empty are left out. */
export function put(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function report(error) {
  if (error.name === "AbortError") return;
  const close = h("button.plain", { "aria-label": "Dismiss", onclick: () => message.remove() }, "×");
  const message = h(".message", null, h("span", null, error.message), close);
  put(document.getElementById("messages"), message);
}

/** A handler whose failure is shown to the user. */
export const reporting =
  (handler) =>
  async (...given) => {
    try {
      await handler(...given);
    } catch (error) {
      report(error);
    }
  };

/** Shows a control as busy while its work runs, and ignores it meanwhile. It keeps the keyboard's focus. */
export async function busy(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } finally {
    control.ariaBusy = null;
  }
}

export function query(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const address = (view, parameters) => `#/${view}${query(parameters)}`;

export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export const field = (label, control, hint) => h("label.field", null, label, control, hint && h("small", null, hint));

export function select(options, chosen, attributes) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    attributes,
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

export const empty = (title, text, action) => h(".empty", null, h("h2", null, title), h("p", null, text), action);

/** A slider for the least confidence. */
export function confidenceSlider(value, onchange) {
  const shown = h("output", null, value.toFixed(2));
  const oninput = () => (shown.value = slider.valueAsNumber.toFixed(2));
  const limits = { type: "range", min: 0.05, max: 1, step: 0.05, value, "aria-label": "Least confidence" };
  const slider = h("input", { ...limits, oninput, onchange: () => onchange(slider.valueAsNumber) });
  return h("label.slider", null, "Confidence ≥", shown, slider);
}

/** A list that is fetched a page at a time. `load(cursor)` gives `{items, next}`. */
export async function paged(load, draw, nothing) {
  const list = h("ul.rows");
  let cursor = null;
  async function extend() {
    const page = await load(cursor);
    list.append(...(await Promise.all(page.items.map(draw))));
    cursor = page.next;
    more.hidden = !cursor;
  }
  const more = h("button.more", { onclick: () => busy(more, extend) }, "Show more");
  await extend();
  return list.children.length ? h(".card.list", null, list, more) : nothing;
}

/** Single keys as commands, except while the user is typing. */
export function shortcuts(signal, commands) {
  function listen(event) {
    const typing = event.target.closest("input:not([type=range], [type=checkbox]), textarea, select, dialog");
    const command = commands[event.key.toLowerCase()];
    if (typing || !command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    return command(event);
  }
  document.addEventListener("keydown", reporting(listen), { signal });
}
