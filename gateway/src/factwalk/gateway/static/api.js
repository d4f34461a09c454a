// Calls the server. Addresses are relative, so the page also works under a proxy's prefix.

import { h, query } from "./dom.js";

const KEY = "factwalk-key";
let asking = null;

/** All the calls that were refused wait for one answer. The key lasts as long as the tab. */
function askForKey() {
  const dialog = document.getElementById("key");
  const known = sessionStorage.getItem(KEY);
  asking ??= new Promise((resolve) => {
    document.getElementById("key-reason").textContent = known
      ? "That key was not accepted."
      : "It stays in this tab, and goes only to this server.";
    dialog.returnValue = "";
    dialog.addEventListener("close", resolve, { once: true });
    dialog.showModal();
  }).then(() => {
    asking = null;
    if (!dialog.returnValue) throw new Error("This server needs an API key. Reload the page to enter one.");
    const form = dialog.querySelector("form");
    sessionStorage.setItem(KEY, form.elements.key.value.trim());
    form.reset();
  });
  return asking;
}

async function send(method, path, body) {
  const key = sessionStorage.getItem(KEY);
  const headers = key ? { authorization: `Bearer ${key}` } : {};
  const isJson = body && !(body instanceof FormData);
  if (isJson) headers["content-type"] = "application/json";
  const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Error("The server cannot be reached. See that it is still running.");
  });
  if (response.status === 401) {
    if (key === sessionStorage.getItem(KEY)) await askForKey();
    return send(method, path, body);
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

export async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json();
}

export const get = (path, parameters) => call("GET", path + query(parameters));

export const at = (collection, id) => `${collection}/${encodeURIComponent(id)}`;

/** A plain link streams to disk, but cannot carry a key. */
export async function download(path, name) {
  const href = sessionStorage.getItem(KEY) ? URL.createObjectURL(await (await send("GET", path)).blob()) : path;
  h("a", { href, download: name }).click();
  if (href !== path) setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const schemaNames = async () => (await get("schemas")).items.map((schema) => schema.name);
