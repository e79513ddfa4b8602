// The media element and its controls. Without a recording it still keeps a position, for the transcript.

import { send, whenReachable } from "./api.js";
import { ticketed } from "./course.js";
import { byId, fill, icon, make } from "./dom.js";
import { clock } from "./format.js";
import { recall, remember } from "./memory.js";

const SKIP_S = 10;
const SLOW_MS = 1500;
const PREPARING = "Loading. A recording that browsers cannot play is converted the first time…";

const [media, stage, position] = ["media", "stage", "position"].map(byId);
const listeners = [];
let source = null;
let time = 0;
let wantsToPlay = false;
let isLoaded = false; // `readyState` rises before the element has been given its position.
let frame, slow;

export const isPlaying = () => !media.paused;
export const currentTime = () => time;
/** Listeners get the time at every frame of playback, and after every seek, with whether it was one. */
export const onTime = (listener) => listeners.push(listener);
export const toggle = () => (media.paused ? play() : pause());
export const skip = (steps, seconds = SKIP_S) => seek(time + steps * seconds);

export function load(next) {
  source = next;
  time = 0;
  wantsToPlay = false;
  const url = source?.media_url && ticketed(source.media_url);
  stage.hidden = byId("controls").hidden = !url;
  byId("timeline").hidden = !source?.duration;
  position.max = source?.duration ?? 0;
  start(url);
  loadCaptions();
}

export function loadCaptions() {
  for (const { track } of media.children) track.mode = "disabled";
  const src = source?.media_url && ticketed(`/api/sources/${source.id}/export?format=vtt`);
  fill(media, src && make("track", { kind: "captions", label: "Captions", srclang: source.language, src }));
  showCaptions(recall("captions", true));
}

export function seek(to) {
  time = Math.min(Math.max(to, 0), source?.duration ?? 0);
  if (isLoaded) media.currentTime = time;
  tell(true);
}

export function pause() {
  wantsToPlay = false;
  media.pause();
}

export function play() {
  if (!source?.media_url) return;
  wantsToPlay = true;
  // It is refused when nobody has clicked yet, or interrupted by the next source: the button says which.
  media.play().catch(showPlaying);
}

function start(url) {
  url ? (media.src = url) : media.removeAttribute("src");
  isLoaded = false;
  media.load();
  say("");
  if (url) slow = setTimeout(() => say(PREPARING), SLOW_MS);
  showPlaying();
  if (wantsToPlay) play();
}

function say(message) {
  clearTimeout(slow);
  byId("stage-note").textContent = message;
}

function tell(isSeek = false) {
  const label = `${clock(time)} / ${clock(position.max)}`;
  if (byId("clock").textContent !== label) {
    byId("clock").textContent = label;
    position.ariaValueText = label.replace("/", "of");
  }
  position.value = time;
  position.style.setProperty("--played", `${(100 * time) / position.max}%`);
  for (const listener of listeners) listener(time, isSeek);
}

function follow() {
  cancelAnimationFrame(frame);
  if (!isLoaded) return;
  time = media.currentTime;
  tell();
  if (!media.paused) frame = requestAnimationFrame(follow);
}

function showPlaying() {
  fill(byId("play"), icon(media.paused ? "play" : "pause")).ariaLabel = media.paused ? "Play" : "Pause";
}

function showCaptions(shown) {
  byId("captions").ariaPressed = shown;
  for (const { track } of media.children) track.mode = shown ? "showing" : "hidden";
  remember("captions", shown);
}

function setSpeed(speed) {
  media.playbackRate = media.defaultPlaybackRate = byId("speed").value = speed;
  remember("speed", speed);
}

media.onloadedmetadata = () => {
  say("");
  isLoaded = true;
  media.currentTime = time;
  stage.classList.toggle("sound-only", !media.videoWidth);
  byId("fullscreen").hidden = !media.videoWidth;
};
media.onerror = async () => {
  const { src, error } = media;
  // Until it has some of the file, a browser reports a lost network as a format that it cannot play.
  const isLost = error.code === MediaError.MEDIA_ERR_NETWORK ||
    (await send("HEAD", `sources/${source.id}/media`).then(() => false, (refusal) => refusal.mayPass));
  if (media.src !== src) return;
  if (isLost) {
    say("The recording cannot be reached. It will load when the connection is back.");
    whenReachable(() => media.src === src && media.error && (start(src), loadCaptions()));
  } else if (src.includes("sound_only")) {
    say("The recording cannot be played.");
  } else {
    start(ticketed(source.media_url, { sound_only: true }));
  }
};
media.onplay = media.onpause = showPlaying;
media.ontimeupdate = follow;
media.onclick = () => media.controls || toggle();
media.onfullscreenchange = () => (media.controls = Boolean(document.fullscreenElement));

position.oninput = () => seek(Number(position.value));
position.onkeydown = (event) => {
  const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!steps) return;
  event.preventDefault();
  skip(steps, SKIP_S / 2);
};
byId("play").onclick = toggle;
byId("rewind").onclick = () => skip(-1);
byId("forward").onclick = () => skip(1);
byId("speed").onchange = (event) => setSpeed(Number(event.target.value));
byId("captions").onclick = () => showCaptions(byId("captions").ariaPressed !== "true");
// iPhones have only the prefixed call.
byId("fullscreen").onclick = () => (media.requestFullscreen ?? media.webkitEnterFullscreen).call(media);
setSpeed(recall("speed", 1));
