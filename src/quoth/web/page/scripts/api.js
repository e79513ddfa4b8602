// Calls to the server. Each failure is an Error whose message is fit to show.

import { tab } from "./route.js";

const RETRIES = 5;
const UNREACHABLE = "Quoth cannot be reached. Is the server still running?";

class Refused extends Error {
  constructor(status, text) {
    let detail = status ? `The server answered with error ${status}.` : UNREACHABLE;
    try {
      detail = JSON.parse(text).detail ?? detail;
    } catch {
      // A proxy's own error page.
    }
    super(detail);
    this.status = status;
    this.mayPass = !status || status >= 500;
    if (status === 401) dispatchEvent(new Event("signedout"));
  }
}

const bearer = (token = tab.key) => (token ? { Authorization: `Bearer ${token}` } : {});

/** Call `action` once the server is next known to answer. */
export const whenReachable = (action, signal) => addEventListener("reachable", action, { once: true, signal });

/** Run `action`, and run it again after any failure that may pass, such as a lost network. */
export async function retrying(action, signal, onError) {
  try {
    await action();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refused)) throw error;
    onError?.(error);
    if (error.mayPass) whenReachable(() => retrying(action, signal, onError), signal);
  }
}

export async function call(...request) {
  const response = await send(...request);
  return response.status === 204 ? null : response.json().catch(() => Promise.reject(new Refused(0, "")));
}

/** A busy server is tried again when it says, and `onBusy` is told meanwhile. */
export async function send(method, path, { json, body, token, signal, onBusy } = {}) {
  const headers = { ...(json && { "Content-Type": "application/json" }), ...bearer(token) };
  const request = { method, headers, body: json ? JSON.stringify(json) : body, signal };
  for (let tries = 0; ; tries++) {
    const response = await fetch(`/api/${path}`, request).catch((error) => {
      throw error.name === "AbortError" ? error : new Refused(0, "");
    });
    if (response.ok) return response;
    if (response.status !== 503 || tries === RETRIES) throw new Refused(response.status, await response.text());
    onBusy?.();
    // Spread out, so that a whole class does not come back at the same instant.
    const seconds = (Number(response.headers.get("Retry-After")) || 1) * (1 + Math.random());
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/** By XMLHttpRequest, since fetch does not say how much has been sent. */
export function upload(files, onProgress, signal) {
  const form = new FormData();
  for (const { file, name } of files) form.append("files", file, name);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () =>
      request.status === 202 ? resolve() : reject(new Refused(request.status, request.responseText));
    signal.onabort = () => request.abort();
    request.open("POST", "/api/uploads?if_taken=ask");
    for (const header of Object.entries(bearer())) request.setRequestHeader(...header);
    request.send(form);
  });
}
