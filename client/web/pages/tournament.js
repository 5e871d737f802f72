/** A tournament's page. */

import { mountChat } from "../components/chat/index.js";
import { openTournament } from "../components/tournament-session.js";
import { find, pageData } from "../lib/dom.js";
import { follow } from "../screens/tournament/following.js";
import { mount } from "../screens/tournament/index.js";

const session = openTournament(pageData().tournament);
const chat = mountChat(find("#chat"), session);
follow(session, (signal) => {
  chat.suit("table");
  return mount(find("#screen"), session, signal);
});
