/** The page that makes a tournament. */

import { find, pageData } from "../lib/dom.js";
import { tournamentForm } from "../screens/tournament/form.js";

find("#main").append(tournamentForm(pageData().shown));
