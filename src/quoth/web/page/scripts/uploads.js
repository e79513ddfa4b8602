// Sending files, and following each from the first byte to the library.

import { call, upload } from "./api.js";
import { course, isManager, refreshSources } from "./course.js";
import { byId, fill, iconButton, make } from "./dom.js";
import { chosenFiles, droppedFiles, inBatches, sizeOf } from "./dropping.js";
import { count, folderOf } from "./format.js";
import { toast } from "./notices.js";
import { go, route } from "./route.js";

const POLL_MS = 700;
const LABELS = {
  asking: "Name taken",
  sending: "Uploading",
  working: "Reading",
  downloading: "Downloading a model",
  preparing: "Preparing a model",
  failed: "Not added",
};

const labelOf = (step) => LABELS[step] ?? step.replace(/^./, (letter) => letter.toUpperCase());

const sending = new Set(); // Shaped like the server's jobs, until the server has them.
let jobs = [];
let queue = Promise.resolve();
let timer, drawn;

const isActive = (job) => ["waiting", "sending", "working"].includes(job.state);

const statesOf = (some) => some.map(({ id, state, activity }) => [id, state, activity]).join();

export async function watchJobs() {
  const before = jobs.filter(isActive);
  try {
    const states = statesOf(jobs);
    jobs = await call("GET", "jobs");
    // While an upload only gets further, the list stays as it is.
    if (states !== statesOf(jobs)) await refreshSources();
  } catch {
    // The server may be restarting, and will go on with its uploads.
  }
  for (const { id, name, state } of jobs) {
    if (state === "done" && before.some((job) => job.id === id)) toast(`${name} can be asked now`);
  }
  draw();
  clearTimeout(timer);
  if (jobs.some(isActive)) timer = setTimeout(watchJobs, POLL_MS);
}

function add(files) {
  go({ ...route(), view: "library" });
  byId("library").scrollTop = 0;
  const { suffixes, upload_bytes: most } = course.session.limits;
  const known = files.filter(({ name }) => suffixes.some((suffix) => name.toLowerCase().endsWith(suffix)));
  const others = files.filter((file) => !known.includes(file)).map(({ name }) => name);
  const track = (name, state, ...notes) => {
    const job = { id: `${Math.random()}`, name, state, notes, stopping: new AbortController() };
    sending.add(job);
    return job;
  };
  if (others.length) track(`${count(others.length, "file")} of a kind that Quoth does not read`, "failed", others.join(", "));
  for (const group of inBatches(known, course.session.limits)) {
    const name = group.length === 1 ? group[0].name : [folderOf(group[0].name), count(group.length, "file")].filter(Boolean).join(": ");
    if (sizeOf(group) > most) {
      track(name, "failed", `That is over the limit of ${most / 1e9} GB.`);
    } else {
      const job = track(name, "waiting");
      queue = queue.then(() => job.stopping.signal.aborted || send(group, job));
    }
  }
  draw();
}

async function send(group, job) {
  const update = (changes) => Object.assign(job, changes) && draw();
  try {
    update({ state: "sending" });
    await upload(group, (done) => update({ done }), job.stopping.signal);
    sending.delete(job);
    await watchJobs();
  } catch (error) {
    update({ state: "failed", notes: [error.message] });
  }
}

function dismiss(job) {
  job.stopping?.abort();
  sending.delete(job);
  if (!job.stopping) call("DELETE", `jobs/${job.id}`).catch((error) => toast(error.message)).then(watchJobs);
  draw();
}

function question(job) {
  const { taken } = job;
  const asking = jobs.filter(({ state }) => state === "asking");
  const forAll = make("input", { type: "checkbox" });
  const answer = (if_taken) => async () => {
    for (const { id } of forAll.checked ? asking : [job]) await call("PATCH", `jobs/${id}`, { json: { if_taken } }).catch((error) => toast(error.message));
    watchJobs();
  };
  return [
    make("p.note", {}, `The library has ${taken.length === 1 ? "another" : "other files named"} ${taken.join(", ")}.`),
    make(
      "div.buttons",
      {},
      make("button.primary", { onclick: answer("replace") }, "Replace"),
      make("button", { onclick: answer("keep_both") }, "Keep both"),
      asking.length > 1 && make("label", {}, forAll, ` The same for all ${asking.length}`),
    ),
  ];
}

function row(job) {
  return make(
    "li.card.job",
    { "data-state": job.state },
    make("span.name", {}, job.name),
    make("span.state", {}),
    iconButton("close", `${isActive(job) || job.state === "asking" ? "Cancel" : "Dismiss"} ${job.name}`, () => dismiss(job), job.id),
    isActive(job) && job.state !== "waiting" && make("progress", { "aria-label": job.name }),
    job.notes.map((note) => make("p.note", {}, note)),
    job.state === "asking" && question(job),
  );
}

function draw() {
  const isWorthShowing = (job) => isActive(job) || job.state === "asking" || (job.state !== "cancelled" && job.notes.length);
  const shown = [...sending, ...jobs].filter(isWorthShowing);
  // Rows are made anew only when they must be: one that is replaced under the pointer loses its click.
  const rows = JSON.stringify(shown.map(({ id, state, notes }) => [id, state, notes]));
  if (drawn !== (drawn = rows)) fill(byId("jobs"), shown.map(row));
  shown.forEach((job, at) => {
    const element = byId("jobs").children[at];
    const bar = element.querySelector("progress");
    const share = bar && job.done != null ? ` ${Math.round(100 * job.done)}%` : "";
    element.querySelector(".state").textContent = labelOf(job.activity ?? job.state) + share;
    share ? (bar.value = job.done) : bar?.removeAttribute("value");
  });
  byId("working").hidden = !shown.some(isActive);
}

const mayDrop = (event) => course.session && isManager() && event.dataTransfer.types.includes("Files");
const showDropping = (isOver) => document.body.classList.toggle("dropping", isOver);

addEventListener("dragover", (event) => {
  if (!mayDrop(event)) return;
  event.preventDefault();
  showDropping(true);
});
addEventListener("dragleave", (event) => event.relatedTarget || showDropping(false));
addEventListener("drop", (event) => {
  if (!mayDrop(event)) return;
  event.preventDefault();
  showDropping(false);
  droppedFiles(event.dataTransfer).then(add, (error) => toast(error.message));
});
addEventListener("beforeunload", (event) => [...sending].some(isActive) && event.preventDefault());

for (const id of ["files", "folder"]) {
  byId(`choose-${id}`).onclick = () => byId(id).click();
  byId(id).onchange = ({ target }) => {
    add(chosenFiles(target.files));
    target.value = "";
  };
}
