// The owner's list of sources: their warnings, what the class sees, links and removal.

import { call } from "./api.js";
import { course, hasWords, isManager, onSources, refreshSources } from "./course.js";
import { byId, fill, icon, iconButton, make } from "./dom.js";
import { clock, count, fileOf, siteOf } from "./format.js";
import { confirm, toast } from "./notices.js";
import { tree } from "./tree.js";
import { addressOf } from "./route.js";
import { copy } from "./sharing.js";

const KINDS = { recording: "Recording", captions: "Captions", text: "Text", slides: "Slides", table: "Table", domain: "Patterns" };

function publish(sources, published) {
  const json = { sources: sources.map((source) => source.id), published };
  call("PATCH", "sources", { json }).then(refreshSources).catch((error) => {
    toast(error.message);
    draw();
  });
}

const isPublished = (source) => source.published;
/** A table may hold marks, so each is published on its own. */
const goesWithTheRest = (source) => !source.published && source.kind !== "table";

function link(source) {
  const field = make("input", { id: "hosted", type: "url", value: source.url, placeholder: "https://" });
  confirm({
    title: "Where is the video hosted?",
    body: [
      make("p", {}, `Answers from ${fileOf(source.source)} will link to their moment there.`),
      make("label", { for: "hosted" }, "Its address on YouTube or Panopto, or that of a media file"),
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
    KINDS[source.kind],
    source.duration && clock(source.duration),
    source.language,
    words && (source.model ? "transcribed" : "with captions"),
    source.corrections && count(source.corrections, "correction"),
    source.url && `on ${siteOf(source.url)}`,
    source.state === "pending" && "not finished",
  ].filter(Boolean);
}

function row(source) {
  const name = fileOf(source.source);
  const toggle = make("input", {
    type: "checkbox",
    role: "switch",
    checked: source.published,
    "aria-label": `Published: ${name}`,
    "data-key": `publish ${source.id}`,
    onchange: () => publish([source], !source.published),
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
      [...(source.kind === "recording" && !source.media_url ? ["The file is missing."] : []), ...source.warnings].map((text) => make("p.warning", {}, text)),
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

function classPanel() {
  const { class_token: token } = course.session;
  const published = course.sources.filter(isPublished);
  const rest = course.sources.filter(goesWithTheRest);
  const button = (label, onclick) => make("button", { onclick, "data-key": label }, label);
  return [
    make(
      "p",
      {},
      make("strong", {}, `A class sees ${published.length.toLocaleString("en")} of ${count(course.sources.length, "source")}. `),
      !token && ["To let one in, serve with ", make("code", {}, "QUOTH_CLASS_TOKEN"), "."],
    ),
    rest.length > 0 && button("Publish all but tables", () => publish(rest, true)),
    published.length > 0 && button("Unpublish all", () => publish(published, false)),
    token && button("Copy the class’s link", () => copy(addressOf({ token }), "Link copied. It lets anyone in as the class.")),
  ];
}

function folderControls(sources, path) {
  const published = sources.filter(isPublished);
  const rest = sources.filter(goesWithTheRest);
  const failed = sources.filter((source) => source.state === "failed").length;
  const button = (verb, onclick) =>
    make("button.plain", { onclick, "aria-label": `${verb} ${path}`, "data-key": `${verb} ${path}` }, verb);
  return make(
    "p.facts",
    {},
    failed > 0 && make("span.error", {}, `${failed.toLocaleString("en")} failed`),
    make("span", {}, `${published.length.toLocaleString("en")} published`),
    rest.length > 0 && button("Publish", () => publish(rest, true)),
    published.length > 0 && button("Unpublish", () => publish(published, false)),
  );
}

const showShelf = tree(byId("shelf"), {
  list: (sources) => make("ul.card.sources", {}, sources.map(row)),
  beside: folderControls,
});

function draw() {
  if (!isManager()) return;
  fill(byId("class"), course.sources.length > 0 && classPanel());
  showShelf(course.sources);
}

onSources(draw);
