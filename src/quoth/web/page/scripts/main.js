// Starting the page, and switching between its views.

import "./theme.js";
import "./asking.js";
import "./classroom/questions.js";
import "./corrections.js";
import "./editing.js";
import "./shelf.js";
import "./shortcuts.js";
import { offerLinking } from "./classroom/choosing.js";
import { tellOfLog } from "./classroom/feedback.js";
import { course, isManager, onSources, refreshSources } from "./course.js";
import { byId, fill, make } from "./dom.js";
import { isPlaying } from "./player.js";
import { announce, go, onRoute, route } from "./route.js";
import { openSession } from "./session.js";
import { watchJobs } from "./uploads.js";

const VIEWS = ["study", "library", "corrections", "questions"];
const REFRESH_MS = 5000; // For what is added, published or taken back while the page stays open.

function showView({ view, ask, find }) {
  const shown = isManager() && VIEWS.includes(view) ? view : "study";
  for (const each of VIEWS) {
    byId(each).hidden = each !== shown;
    byId(`to-${each}`).ariaCurrent = each === shown ? "page" : null;
  }
  const { name } = course;
  byId("course-title").textContent = name;
  document.title = [shown === "study" ? ask || find : byId(`to-${shown}`).textContent, name, "Quoth"].filter(Boolean).join(" · ");
}

function refresh() {
  if (document.hidden && !isPlaying()) return;
  refreshSources().catch(() => {});
  if (isManager()) watchJobs();
}

async function start() {
  course.session = await openSession();
  await Promise.all([refreshSources(), isManager() ? offerLinking() : tellOfLog()]);
  byId("views").hidden = !isManager();
  for (const view of VIEWS) {
    byId(`to-${view}`).onclick = () => go({ ...route(), view: view === "study" ? null : view });
  }
  onRoute(showView);
  onSources(() => showView(route()));
  showView(route());
  announce();
  if (!route().source && matchMedia("(pointer: fine)").matches) byId("question").focus();
  if (isManager()) watchJobs();
  setInterval(refresh, REFRESH_MS);
  document.addEventListener("visibilitychange", refresh);
  for (const kind of ["online", "focus", "pageshow"]) addEventListener(kind, refresh);
}

const failure = make("p.notice", { role: "alert" });

function tryToStart() {
  failure.remove();
  start().catch((error) => {
    document.querySelector("main").prepend(fill(failure, error.message));
    if (error.mayPass) setTimeout(tryToStart, REFRESH_MS);
  });
}

// A menu closes when the pointer or the keyboard goes elsewhere.
for (const menu of document.querySelectorAll("details.menu")) {
  for (const kind of ["pointerdown", "focusin"]) addEventListener(kind, ({ target }) => menu.contains(target) || (menu.open = false));
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

tryToStart();
