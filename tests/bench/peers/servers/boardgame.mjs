// A race in boardgame.io, in memory. It checks a move's number, and knows no cards and no rules.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { Server } = require("boardgame.io/server");
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");

const race = {
  name: "race",
  disableUndo: true,
  setup: () => ({ seats: [0, 1].map(() => ({ n: 0, move: "" })) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    play: {
      ignoreStaleStateID: true,
      move({ G, playerID }, n, move) {
        if (n !== G.seats[playerID].n + 1) return INVALID_MOVE;
        G.seats[playerID] = { n, move };
      },
    },
  },
};

const server = Server({ games: [race], origins: [] });
await server.db.connect();
server.app.server.listen(Number(process.argv[2]), "127.0.0.1", () => console.log("listening"));
