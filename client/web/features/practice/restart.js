/** The same deal again, from where this practice began. */

import { visit } from "../../components/races.js";
import { request } from "../../lib/api.js";
import { actionButton } from "../../lib/feedback.js";

/** @import { Race } from "../../net/messages.js" */

/** Only for the racer of a solo practice. @param {Race} race @param {number | null} you */
export function restartButton({ id, settings, policy }, you) {
  const restart = async () => visit(await request("POST", `/races/${id}/restart`));
  const ownPractice = you !== null && settings.seats === 1 && policy.hints;
  return ownPractice && actionButton("Restart this deal", restart);
}
