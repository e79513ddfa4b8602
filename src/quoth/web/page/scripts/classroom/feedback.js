// What a student sees of the question log: that it exists, and a way to say that an answer did not help.

import { call } from "../api.js";
import { byId, fill, make } from "../dom.js";
import { count } from "../format.js";
import { toast } from "../notices.js";

let keptDays = 0;

export async function tellOfLog() {
  ({ kept_days: keptDays } = await call("GET", "questions/retention"));
  fill(byId("logged"), keptDays > 0 && `Your lecturer can read the class’s questions for ${count(keptDays, "day")}, but not who asked them. Your voice is not kept.`);
}

export function unhelpful({ receipt }) {
  if (!receipt) return null;
  const line = make("p.unhelpful", { role: "status" });
  const onclick = () =>
    call("POST", "questions/unhelpful", { json: { receipt } }).then(
      () => fill(line, "Thank you. Your lecturer will see that this needs a better answer."),
      (error) => toast(error.message),
    );
  return keptDays > 0 && fill(line, make("button.plain", { onclick }, "This did not help"));
}
