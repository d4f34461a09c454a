// What a document is called. A pasted or uploaded one has only a hash for its id.

import { call } from "./api.js";

const HASH = /^d_[0-9a-f]{24}$/;
const LONGEST = 70;

export function titleOf({ id, metadata }) {
  const named = [metadata.title, metadata.file].find((name) => typeof name === "string");
  return named ?? (HASH.test(id) ? `Text ${id.slice(2, 8)}` : id);
}

/** A title for a pasted text: its first words. */
export function opening(text) {
  const line = Array.from(
    text
      .trim()
      .split(/[\r\n]/, 1)[0]
      .slice(0, 4 * LONGEST),
  );
  return line.length <= LONGEST
    ? line.join("")
    : `${line
        .slice(0, LONGEST)
        .join("")
        .replace(/\s+\S*$/, "")} …`;
}

/** Fetches the titles of a page of documents, and gives the function from an id to its title. */
export async function titlesOf(ids) {
  const hashes = new URLSearchParams(ids.filter((id) => HASH.test(id)).map((id) => ["id", id]));
  const items = hashes.size ? (await call("GET", `documents?${hashes}`)).items : [];
  return (id) => titleOf(items.find((summary) => summary.id === id) ?? { id, metadata: {} });
}
