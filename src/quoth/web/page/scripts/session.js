// Signing in, by a link that carries the token or by typing it.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { remember } from "./memory.js";
import { toast } from "./notices.js";
import { note, route } from "./route.js";

const signIn = (token) => call("POST", "session", { token });

/** The session, once there is one. */
export async function openSession() {
  const { token } = route();
  if (token) {
    note({ token: null });
    await signIn(token).catch(showFailure);
  }
  for (;;) {
    try {
      const session = await call("GET", "session");
      addEventListener("signedout", () => location.reload(), { once: true });
      byId("sign-out").hidden = !session.protected;
      return session;
    } catch (error) {
      if (error.status !== 401) throw error;
      await typedToken();
    }
  }
}

function typedToken() {
  const form = byId("sign-in");
  form.hidden = false;
  byId("token").focus();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await signIn(byId("token").value.trim());
        form.hidden = true;
        form.reset();
        resolve();
      } catch (error) {
        showFailure(error);
      }
    };
  });
}

function showFailure(error) {
  byId("sign-in-error").textContent = error.status === 401 ? "That token is not right." : error.message;
}

// Following a class link in a tab that is open already changes only the fragment.
addEventListener("hashchange", () => route().token && location.reload());

byId("sign-out").onclick = async () => {
  try {
    await call("DELETE", "session");
    for (const name of ["recent", "watched"]) remember(name, null);
    location.replace(location.pathname);
  } catch (error) {
    toast(error.message);
  }
};
