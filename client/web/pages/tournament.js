/** A tournament's page. */

import { openTournament } from "../components/tournament-session.js";
import { find, pageData } from "../lib/dom.js";
import { follow } from "../screens/tournament/following.js";
import { mount } from "../screens/tournament/index.js";

const session = openTournament(pageData().tournament);
follow(session, (signal) => mount(find("#screen"), session, signal));
