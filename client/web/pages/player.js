/** Another player's profile, whose name can be reported. */

import { reportName } from "../components/reporting.js";
import { find } from "../lib/dom.js";

import "./league.js";

const report = find("#report-name");
const { player = "", name = "" } = report.dataset;
report.addEventListener("click", () => reportName(player, name));
