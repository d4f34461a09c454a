// Jobs and their progress.

import { at, call, get } from "./api.js";
import { address, busy, count, empty, h, paged, put, report } from "./dom.js";
import { titlesOf } from "./titles.js";

const LIMIT = 50;

const isActive = (job) => ["queued", "running"].includes(job.status);

/** A job's row keeps itself up to date until the job ends or the view is left. */
function jobRow(job, signal, onend = () => {}) {
  const [bar, figures, status] = [h("progress", { "aria-label": "Progress" }), h("span.quiet"), h("span.tag")];
  const stop = async () => draw(await call("POST", `${at("jobs", job.id)}/cancel`));
  const cancel = h("button", { onclick: () => busy(cancel, stop) }, "Cancel");
  function draw(now) {
    Object.assign(bar, { max: now.total || 1, value: now.done + now.failed });
    put(
      figures,
      `${now.done.toLocaleString("en")} done`,
      now.failed > 0 && `, ${now.failed.toLocaleString("en")} failed`,
    );
    put(status, now.status).classList.toggle("confirmed", now.status === "done");
    cancel.hidden = !isActive(now);
  }
  async function follow(now) {
    while (isActive(now)) {
      await new Promise((resolve) => setTimeout(resolve, 700));
      if (signal.aborted) return;
      draw((now = await get(at("jobs", job.id), { limit: 1 })));
    }
    await onend(now);
  }
  draw(job);
  follow(job).catch(report);
  const link = h("a", { href: address("job", { id: job.id }) }, `${count(job.total, "document")} in ${job.schema}`);
  const when = h(
    "span.quiet",
    null,
    new Date(job.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  );
  return h("li.job", null, h(".heading", null, link, when, h("span.spacer"), figures, status, cancel), bar);
}

/** The server lists the oldest first. */
async function newestFirst(cursor) {
  const { items, next } = await get("jobs", { cursor, limit: 1000 });
  return [...(next ? await newestFirst(next) : []), ...items.reverse()];
}

export async function jobsView(_, signal) {
  const jobs = await newestFirst();
  const start = h("a.button.primary", { href: "#/" }, "Choose files");
  const list = await paged(
    () => ({ items: jobs.splice(0, LIMIT), next: jobs.length }),
    (job) => jobRow(job, signal),
    empty("No jobs yet", "Files that you drop are read in the background. You can leave the page meanwhile.", start),
  );
  return h(".page", null, h(".heading", null, h("h1", null, "Jobs")), list);
}

function outcomeRow({ id, title, error, result }, schema) {
  const link = result ? title : h("a", { href: address("document", { id, schema }) }, title);
  return h(
    "li.fact",
    null,
    h("span.triple", null, error?.detail ?? link),
    error && h("span.tag.rejected", null, "failed"),
  );
}

function outcomeList(job, status) {
  async function load(cursor) {
    const { documents, next } = await get(at("jobs", job.id), { status, cursor, limit: LIMIT });
    const title = await titlesOf(documents.map(({ id }) => id));
    return { items: documents.map((outcome) => ({ ...outcome, title: title(outcome.id) })), next };
  }
  return paged(load, (outcome) => outcomeRow(outcome, job.schema));
}

/** With `open`, a job of one document leads straight on to that document. */
export async function jobView({ id, open }, signal) {
  const job = await get(at("jobs", id), { limit: 1 });
  const outcomes = h("div");
  async function finish({ total, done, documents }) {
    if (open && total === 1 && done === 1) {
      if (!signal.aborted) location.replace(address("document", { id: documents[0].id, schema: job.schema }));
      return;
    }
    const [failed, read] = await Promise.all([outcomeList(job, "failed"), outcomeList(job, "done")]);
    put(outcomes, failed && [h("h2", null, "Not read"), failed], read && [h("h2", null, "Read"), read]);
  }
  const browse = h("a.button", { href: address("facts", { schema: job.schema }) }, "Browse the facts");
  const heading = h(".heading", null, h("h1", null, "Job"), h("span.spacer"), browse);
  return h(".page", null, heading, h("ul.rows.card", null, jobRow(job, signal, finish)), outcomes);
}
