// Starting the page, and switching between asking and the library.

import "./theme.js";
import "./asking.js";
import "./shelf.js";
import "./shortcuts.js";
import { course, isOwner, onSources, refreshSources } from "./course.js";
import { byId, make } from "./dom.js";
import { announce, go, onRoute, route } from "./route.js";
import { openSession } from "./session.js";
import { watchJobs } from "./uploads.js";

const REFRESH_MS = 20_000; // For what is added or published from elsewhere while the page stays open.

function showView({ view, ask, find }) {
  const inLibrary = view === "library" && isOwner();
  byId("study").hidden = inLibrary;
  byId("library").hidden = !inLibrary;
  byId("to-asking").ariaCurrent = inLibrary ? null : "page";
  byId("to-library").ariaCurrent = inLibrary ? "page" : null;
  const name = course.session.title ?? course.root;
  byId("course-title").textContent = name;
  document.title = [inLibrary ? "Library" : ask || find, name, "Quoth"].filter(Boolean).join(" · ");
}

function refresh() {
  if (!document.hidden) isOwner() ? watchJobs() : refreshSources().catch(() => {});
}

async function start() {
  course.session = await openSession();
  await refreshSources();
  byId("views").hidden = !isOwner();
  byId("to-asking").onclick = () => go({ ...route(), view: null });
  byId("to-library").onclick = () => go({ ...route(), view: "library" });
  onRoute(showView);
  onSources(() => showView(route()));
  showView(route());
  announce();
  if (!route().source && matchMedia("(pointer: fine)").matches) byId("question").focus();
  if (isOwner()) watchJobs();
  setInterval(refresh, REFRESH_MS);
  document.addEventListener("visibilitychange", refresh);
}

start().catch((error) => document.querySelector("main").prepend(make("p.notice", { role: "alert" }, error.message)));
