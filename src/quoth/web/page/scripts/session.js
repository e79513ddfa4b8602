// Signing in: by a link that carries a token or a session's key, or by pasting either.

import { call } from "./api.js";
import { course } from "./course.js";
import { byId } from "./dom.js";
import { remember } from "./memory.js";
import { toast } from "./notices.js";
import { note, route, tab } from "./route.js";

const WRAPPING = /^[\s\p{Cf}"'`“”„‘’«»<(]+|[\s\p{Cf}"'`“”„‘’«»>).,]+$/gu;

const unlessRefused = (error) => (error.status === 401 ? null : Promise.reject(error));
const current = () => call("GET", "session").catch(unlessRefused);

/** What may be meant by something pasted from an email, a shell or the address bar. */
function tokensIn(pasted) {
  const bare = pasted.replace(WRAPPING, "").replace(/^(export )?QUOTH_\w+=|^Bearer /, "").replace(WRAPPING, "");
  const linked = new URLSearchParams(bare.split("#")[1]).get("token");
  return [...new Set([linked, pasted.trim(), bare])].filter((token) => /^[ -~]+$/.test(token ?? ""));
}

/** The session that it begins, or nothing if it is wrong. */
async function signIn(pasted, present) {
  for (const token of tokensIn(pasted)) {
    const wanted = await call("GET", "session", { token }).catch(unlessRefused);
    if (!wanted) continue;
    // The browser has one cookie for all its tabs, and a frame may have none.
    tab.isPreview = wanted.role === "class" && present?.role === "owner" && present.protected;
    const isApart = tab.isPreview || (self !== top && wanted.protected);
    tab.key = (await call("POST", isApart ? "session/key" : "session", { token }))?.key;
    return current();
  }
  byId("sign-in-error").textContent = "That token is not right.";
  return null;
}

/** The session, once there is one. */
export async function openSession() {
  const { token, session: key } = route();
  if (token || key) Object.assign(tab, { key, isPreview: false });
  let session = await current();
  if (token) session = (await signIn(token, session)) ?? session;
  if (!session && tab.key) {
    Object.assign(tab, { key: null, isPreview: false });
    byId("sign-in-error").textContent = "Your session has ended. Follow the course’s link again.";
  }
  note({ token: null, session: null });
  session ??= await typedToken();
  note({});
  addEventListener("signedout", () => location.reload(), { once: true });
  byId("sign-out").hidden = !session.protected || Boolean(tab.isPreview);
  byId("previewing").hidden = !tab.isPreview;
  return session;
}

function typedToken() {
  const form = byId("sign-in");
  form.hidden = false;
  byId("token").focus();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const session = await signIn(byId("token").value).catch((error) => void (byId("sign-in-error").textContent = error.message));
      if (!session) return;
      form.hidden = true;
      form.reset();
      resolve(session);
    };
  });
}

async function signOut() {
  try {
    await call("DELETE", "session");
    if (!tab.isPreview) for (const name of [course.recentKey, "watched"]) remember(name, null);
    Object.assign(tab, { key: null, isPreview: false, receipts: null });
    history.replaceState(null, "", location.pathname);
    location.reload();
  } catch (error) {
    toast(error.message);
  }
}

// Following a link in a tab that is open already changes only the fragment.
addEventListener("hashchange", () => (route().token || route().session) && location.reload());

byId("sign-out").onclick = byId("end-preview").onclick = signOut;
