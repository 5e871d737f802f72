/** The types of a screen, and of the hooks by which a feature adds to one. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Actions } from "../lib/feedback.js" */
/** @import { Race, Seat } from "../net/messages.js" */
/** @import { Change, LoadedSession } from "../net/session.js" */
/** @import { FinishedRun } from "./margins.js" */
/** @import { RaceReport } from "./report.js" */

/**
 * @typedef {object} Feature
 * @property {Actions} [actions] For the buttons of pages that the server renders.
 * @property {(session: LoadedSession) => void} [accompany] Called once on the page of any race.
 * @property {Record<string, RaceType>} [raceTypes] The feature's races, by their policy's `follows`.
 * @property {(race: Race, you: number | null) => Child} [nextRace] A button, once a run has ended.
 * @property {(race: Race, you: number | null) => Child} [menuButton] For the menu at the table.
 * @property {(result: Result) => Child[]} [resultSections] For the result of any race.
 *
 * @typedef {object} RaceType
 * @property {(race: Race) => string} [title] In place of the policy's.
 * @property {(session: LoadedSession, reason: string) => [reason: Child, action: Element]} cancelled
 * @property {(race: Race) => Element} [playAgain] The main button of a racer's result.
 * @property {Part} [eyebrow] In place of the title, where a screen has room for a link.
 * @property {Part} [wayOn] In place of a result's ways to a rematch, for every viewer.
 * @property {Part} [watchingNote] For the screen of spectators.
 * @property {(session: LoadedSession, signal: AbortSignal) => Child | Child[]} [lobbyNote]
 * @property {(session: LoadedSession, signal: AbortSignal) => (you: Rival) => Rival[]} [rivals]
 *   For a race against something that has no seat: everybody to show while playing.
 * @property {(session: LoadedSession, notify: (text: string) => void, signal: AbortSignal) => Child}
 *   [menuSection] For the menu at the table.
 * @property {(report: RaceReport) => RivalVerdict | null} [verdict] The outcome of such a race.
 * @property {(result: Result) => Child[]} [resultSections]
 * @property {(time: string, wholeDeal: boolean) => string} [soloWin] In place of "won in 3:07.4".
 * @property {(wholeDeal: boolean) => boolean} [noWin] Whether getting home is not called a win.
 *
 * @typedef {(session: LoadedSession, signal: AbortSignal) => HTMLElement} Part
 * @typedef {{session: LoadedSession, report: RaceReport | null, signal: AbortSignal}} Result
 * @typedef {Pick<Seat, "seat" | "name" | "status" | "home" | "score" | "time_ms" | "place">} Rival
 *
 * @typedef {object} RivalVerdict
 * @property {number} place The racer's.
 * @property {FinishedRun & {name: string, place: number, badge: string, hurried: boolean}} rival
 * @property {string} summary
 * @property {(who: string, run: FinishedRun) => [headline: string, detail: string]} headline
 */

/**
 * A screen draws into `root` until `signal` aborts. It may return a function to call on a change.
 * @typedef {(root: HTMLElement, session: LoadedSession, signal: AbortSignal) => Update} Mount
 * @typedef {((change?: Change) => void) | undefined} Update
 */

export {};
