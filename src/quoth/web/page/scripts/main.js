// Starting the page, and switching between its views.

import "./theme.js";
import "./asking.js";
import "./corrections.js";
import "./editing.js";
import "./shelf.js";
import "./shortcuts.js";
import { course, isOwner, onSources, refreshSources } from "./course.js";
import { byId, make } from "./dom.js";
import { announce, go, onRoute, route } from "./route.js";
import { openSession } from "./session.js";
import { watchJobs } from "./uploads.js";

const VIEWS = ["study", "library", "corrections"];
const REFRESH_MS = 20_000; // For what is added or published from elsewhere while the page stays open.

function showView({ view, ask, find }) {
  const shown = isOwner() && VIEWS.includes(view) ? view : "study";
  for (const each of VIEWS) {
    byId(each).hidden = each !== shown;
    byId(`to-${each}`).ariaCurrent = each === shown ? "page" : null;
  }
  const name = course.session.title ?? course.root;
  byId("course-title").textContent = name;
  document.title = [shown === "study" ? ask || find : byId(`to-${shown}`).textContent, name, "Quoth"].filter(Boolean).join(" · ");
}

function refresh() {
  if (document.hidden) return;
  refreshSources().catch(() => {});
  if (isOwner()) watchJobs();
}

async function start() {
  course.session = await openSession();
  await refreshSources();
  byId("views").hidden = !isOwner();
  for (const view of VIEWS) {
    byId(`to-${view}`).onclick = () => go({ ...route(), view: view === "study" ? null : view });
  }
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
