// Jobs and their progress.

import { at, call, get } from "./api.js";
import { address, busy, count, empty, h, paged, put, report } from "./dom.js";
import { titleOf } from "./reader.js";

const isActive = (job) => ["queued", "running"].includes(job.status);

/** A job's row keeps itself up to date until the job ends or the view is left. */
function jobRow(job, signal, onend = () => {}) {
  const [bar, figures, status] = [h("progress", { "aria-label": "Progress" }), h("span.quiet"), h("span.tag")];
  const stop = async () => draw(await call("POST", `${at("jobs", job.id)}/cancel`));
  const cancel = h("button", { onclick: () => busy(cancel, stop) }, "Cancel");
  function draw(now) {
    Object.assign(bar, { max: now.total || 1, value: now.done + now.failed });
    put(figures, `${now.done.toLocaleString("en")} done`, now.failed > 0 && `, ${now.failed.toLocaleString("en")} failed`);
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
  const when = h("span.quiet", null, new Date(job.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
  return h("li.job", null, h(".heading", null, link, when, h("span.spacer"), figures, status, cancel), bar);
}

export async function jobsView(_, signal) {
  const jobs = [];
  let cursor = null;
  do {
    const page = await get("jobs", { cursor, limit: 1000 });
    jobs.push(...page.items);
    cursor = page.next;
  } while (cursor);
  const start = h("a.button.primary", { href: "#/" }, "Choose files");
  const list = await paged(
    (end) => ({ items: jobs.slice(Math.max(0, (end ?? jobs.length) - 20), end ?? jobs.length).reverse(), next: Math.max(0, (end ?? jobs.length) - 20) }),
    (job) => jobRow(job, signal),
    empty("No jobs yet", "Files that you drop are read in the background. You can leave the page meanwhile.", start),
  );
  return h(".page", null, h(".heading", null, h("h1", null, "Jobs")), list);
}

function outcomeRow({ position, id, status, error, result }, schema) {
  const name = id ? titleOf({ id, metadata: {} }) : `Document ${position}`;
  const link = status === "done" && !result ? h("a", { href: address("document", { id, schema }) }, name) : name;
  const tag = h(error ? "span.tag.rejected" : "span.tag", null, status);
  return h("li.fact", null, h("span.triple", null, error ? error.detail : link), tag);
}

export async function jobView({ id, open }, signal) {
  const job = await get(at("jobs", id), { limit: 1 });
  const outcomes = h("div");
  const listOf = (status) =>
    paged(
      (cursor) => get(at("jobs", id), { status, cursor, limit: 50 }).then(({ documents, next }) => ({ items: documents, next })),
      (outcome) => outcomeRow(outcome, job.schema),
    );
  async function finish({ total, done, documents }) {
    if (open && total === 1 && done === 1) return location.replace(address("document", { id: documents[0].id, schema: job.schema }));
    const [failed, read] = await Promise.all([listOf("failed"), listOf("done")]);
    put(outcomes, failed && [h("h2", null, "Not read"), failed], read && [h("h2", null, "Read"), read]);
  }
  const browse = h("a.button", { href: address("facts", { schema: job.schema }) }, "Browse the facts");
  const heading = h(".heading", null, h("h1", null, "Job"), h("span.spacer"), browse);
  return h(".page", null, heading, h("ul.rows.card", null, jobRow(job, signal, finish)), outcomes);
}
