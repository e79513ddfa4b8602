// Light or dark: the system's, until the button says otherwise.

import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const root = document.documentElement;
const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

root.style.colorScheme = recall("theme", "");

byId("theme").onclick = () => {
  const next = (root.style.colorScheme || system()) === "dark" ? "light" : "dark";
  root.style.colorScheme = next === system() ? "" : next;
  remember("theme", root.style.colorScheme);
};
