// The owner's list of sources: their warnings, what the class sees, links and removal.

import { call } from "./api.js";
import { belowRoot, course, hasWords, isInside, isManager, onSources, refreshSources } from "./course.js";
import { byId, fill, icon, iconButton, make } from "./dom.js";
import { clock, count, fileOf, siteOf } from "./format.js";
import { confirm, toast } from "./notices.js";
import { tree } from "./tree.js";
import { publish } from "./publishing.js";
import { addressOf } from "./route.js";
import { copy } from "./sharing.js";

const KINDS = { recording: "Recording", captions: "Captions", text: "Text", slides: "Slides", table: "Table", domain: "Patterns" };

const isPublished = (source) => source.published && source.state !== "failed";

function link(source) {
  const field = make("input", { id: "hosted", type: "url", value: source.url, placeholder: "https://" });
  confirm({
    title: "Where is the video hosted?",
    body: [
      make("p", {}, `Answers from ${fileOf(source.source)} will link to their moment there.`),
      make("label", { for: "hosted" }, "Its address on YouTube, Panopto, Kaltura, Opencast or Vimeo, or that of a media file"),
      field,
    ],
    action: "Save",
    onConfirm: () => call("PATCH", `sources/${source.id}`, { json: { url: field.value.trim() || null } }).then(refreshSources),
  });
}

function remove(source) {
  const fate = source.uploaded ? "The uploaded copy is deleted, with its captions." : "Its file is left where it is.";
  confirm({
    title: `Remove ${fileOf(source.source)}?`,
    body: make("p", {}, `Questions will no longer find it. ${fate}`),
    action: "Remove",
    dangerous: true,
    onConfirm: () => call("DELETE", `sources/${source.id}`).then(refreshSources),
  });
}

function facts(source) {
  const words = source.kind === "recording" && source.state === "ready";
  return [
    KINDS[source.kind] ?? "Document",
    source.duration && clock(source.duration),
    source.language,
    words && (source.model ? "transcribed" : "with captions"),
    source.corrections && count(source.corrections, "correction"),
    source.url && `on ${siteOf(source.url)}`,
    source.state === "pending" && "not finished",
  ].filter(Boolean);
}

/** Fetched when it is first opened. */
function howRead(source) {
  const details = make("details.sheets", {}, make("summary", {}, source.kind === "table" ? "How it was read" : "How its tables were read"));
  const sheet = ({ name, rows, columns, account }) =>
    make("div", {}, make("p", {}, make("b", {}, name), `: ${count(rows, "row")} of ${columns.join(", ")}`), make("ul", {}, account.map((step) => make("li", {}, step))));
  const load = () => call("GET", `sources/${source.id}/sheets`).then((sheets) => details.append(...sheets.map(sheet)), (error) => toast(error.message));
  details.addEventListener("toggle", load, { once: true });
  return details;
}

function row(source) {
  const name = fileOf(source.source);
  const isAway = source.state === "ready" && (source.kind === "recording" ? !source.media_url : /\.pdf$/i.test(name) && !source.pdf_url);
  const toggle = make("input", {
    type: "checkbox",
    role: "switch",
    checked: source.published,
    "aria-label": `Published: ${name}`,
    "data-key": `publish ${source.id}`,
    // It moves when the server says so.
    onclick: (event) => (event.preventDefault(), publish([source], !source.published, false)),
  });
  return make(
    "li.source",
    {},
    icon(source.kind),
    make(
      "div.about",
      {},
      hasWords(source) ? make("a.name", { href: addressOf({ source: source.id }) }, name) : make("span.name", {}, name),
      make("p.facts", {}, facts(source).join(" · ")),
      source.error && make("p.error", {}, `Failed: ${source.error}`),
      isAway && make("p.warning", {}, "The file is missing, or has changed since it was read."),
      source.warnings.map((text) => make("p.warning", {}, text)),
      source.tables > 0 && howRead(source),
    ),
    make(
      "div.actions",
      {},
      make("label.switch", {}, toggle, "Published"),
      source.duration > 0 && iconButton("away", `Link ${name} to a hosted video`, () => link(source), `link ${source.id}`),
      iconButton("remove", `Remove ${name}`, () => remove(source), `remove ${source.id}`),
    ),
  );
}

/** The token is asked for now: the server may have been started with another since the page was opened. */
async function classLink() {
  const { class_token: token } = await call("GET", "session");
  if (!token) throw new Error("The server no longer has a token for the class.");
  return addressOf({ token });
}

function classPanel() {
  const { class_token: token, role } = course.session;
  const published = course.sources.filter(isPublished).length.toLocaleString("en");
  const withLink = (label, use) => make("button", { onclick: () => classLink().then(use, (error) => toast(error.message)), "data-key": label }, label);
  return [
    make(
      "p",
      {},
      make("strong", {}, `The class sees ${published} of ${count(course.sources.length, "source")}. `),
      !token && role === "owner" && "The server has no token for a class, so there is no link to give out.",
    ),
    token && withLink("Copy the class’s link", (link) => copy(link, "Link copied. It lets anyone in as the class.")),
    token && withLink("See it as the class", (link) => open(link, "_blank", "noopener")),
  ];
}

/** For the sources that the filter shows of a folder or, without one, of the whole library. */
function controls(shown, path) {
  const all = path ? course.sources.filter(({ source }) => isInside(path, source)) : course.sources;
  const isFiltered = shown.length < all.length;
  const failed = shown.filter((source) => source.state === "failed").length;
  const what = [isFiltered ? `the ${shown.length.toLocaleString("en")} shown` : !path && "all", path && isFiltered && "of", path && belowRoot(path)];
  function button(verb, published) {
    const label = [verb, ...what].filter(Boolean).join(" ");
    const onclick = () => publish(shown, published, true);
    return shown.some((source) => source.published !== published) &&
      make("button.plain", { onclick, "aria-label": label, "data-key": `${verb} ${path}` }, path ? `${verb}${isFiltered ? " shown" : ""}` : label);
  }
  return make(
    path ? "p.facts" : "p.facts.bulk",
    {},
    failed > 0 && make("span.error", {}, `${failed.toLocaleString("en")} failed`),
    path && make("span", {}, `${all.filter(isPublished).length.toLocaleString("en")} of ${all.length.toLocaleString("en")} published`),
    button("Publish", true),
    button("Unpublish", false),
  );
}

const showShelf = tree(byId("shelf"), {
  list: (sources) => make("ul.card.sources", {}, sources.map(row)),
  beside: controls,
  above: controls,
});

function draw() {
  if (!isManager()) return;
  fill(byId("class"), course.sources.length > 0 && classPanel());
  showShelf(course.sources);
}

onSources(draw);
