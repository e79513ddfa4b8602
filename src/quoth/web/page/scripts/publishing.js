// Showing sources to the class and taking them back. What a button will do is said before it is done.

import { call } from "./api.js";
import { belowRoot, refreshSources } from "./course.js";
import { make } from "./dom.js";
import { count } from "./format.js";
import { confirm, toast } from "./notices.js";

const NAMED = 200; // In one list.

const request = (sources, json) => call("POST", "publishing", { json: { sources: sources.map((source) => source.id), ...json } });

function listed(heading, entries) {
  const line = ({ source, reason }) => make("li", {}, belowRoot(source.source), reason && make("span.warning", {}, reason));
  const others = entries.length > NAMED && make("li", {}, `and ${count(entries.length - NAMED, "other")}`);
  const list = make("ul.names", { tabindex: 0, "aria-label": heading }, entries.slice(0, NAMED).map(line), others);
  return entries.length > 0 && [make("h3.rubric", {}, heading), list];
}

/** With `bulk` they were chosen together, so that tables and lists of marks are held back. */
export async function publish(sources, published, bulk) {
  const apply = (some) => request(some, { published, bulk }).finally(refreshSources);
  try {
    const plan = await request(sources, { published, bulk, preview: true });
    const { cautions } = plan;
    if (!bulk && !cautions.length) return await apply(sources);
    const hasFailed = (source) => published && source.state === "failed";
    const changed = plan.changed.filter((source) => !hasFailed(source));
    const held = [...plan.held, ...plan.changed.filter(hasFailed).map((source) => ({ source, reason: "it could not be read" }))];
    const verb = published ? "Publish" : "Unpublish";
    const fate = published ? "The class will see" : "The class will no longer see";
    confirm({
      title: changed.length ? `${verb} ${count(changed.length, "source")}?` : "Nothing to publish",
      body: [
        listed("Check first", cautions),
        listed(fate, changed.map((source) => ({ source }))),
        listed(`${count(held.length, "source")} held back`, held),
        bulk && held.length > 0 && make("p", {}, "To publish one of those, use its own switch."),
      ],
      action: changed.length ? verb : null,
      // Only what was named here, whatever has been added since.
      async onConfirm() {
        const done = await apply(changed);
        toast(`${verb}ed ${count(done.changed.length, "source")}${held.length ? `; ${held.length} held back` : ""}`);
      },
    });
  } catch (error) {
    toast(error.message);
  }
}
