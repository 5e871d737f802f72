/** Runs a `Session` through scripted steps, with a stand-in socket, storage and clock. */

import { mock } from "node:test";
import { Session } from "../../client/web/net/session.js";
import { parseMove } from "../../client/web/rules/moves.js";

const HOST = { origin: "http://samedeal.test", player: () => "ann", reload() {}, watch() {} };

/** For each step: the commands sent, the changes reported, and the connection's state. */
export function run(game, steps) {
  const [sent, changes, stored] = [[], [], new Map()];
  let socket;
  globalThis.localStorage = { getItem: (key) => stored.get(key), setItem: stored.set.bind(stored) };
  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 1;
    constructor() {
      socket = this;
    }
    send(text) {
      const { type, n, move } = JSON.parse(text);
      if (type !== "ping") sent.push([n, move ?? type].join(" ").trim());
    }
    close() {}
  };
  const open = () => {
    const opened = new Session(HOST, "race", game);
    opened.subscribe(({ type, reason }) => changes.push(reason ?? type));
    return opened;
  };
  mock.timers.enable();
  let session = open();
  const actions = {
    receive: (message) => socket.onmessage({ data: JSON.stringify(message) }),
    move: (text) => session.command({ type: "move", move: parseMove(text) }),
    send: (type) => session.send({ type }),
    wait: (ms) => mock.timers.tick(ms),
    drop: (code) => socket.onclose({ code }),
    reconnect: () => session.reconnect(),
    reload() {
      session.close();
      session = open();
    },
  };
  const outcomes = steps.map(([action, argument]) => {
    actions[action](argument);
    return { sent: sent.splice(0), changes: changes.splice(0), state: session.connectionState };
  });
  mock.timers.reset();
  return outcomes;
}
