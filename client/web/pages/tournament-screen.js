/** A tournament's view for a projector. */

import { openTournament } from "../components/tournament-session.js";
import { find, pageData } from "../lib/dom.js";
import { follow } from "../screens/tournament/following.js";
import { mount } from "../screens/tournament/projector.js";

const { tournament, games } = pageData();
const session = openTournament(tournament);
follow(session, (signal) => mount(find(".projector"), session, games, signal));
