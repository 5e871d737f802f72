// A race in Colyseus, in memory. It checks a move's number, and knows no cards and no rules.
import { Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const Seat = schema({ n: "uint16", move: "string" });
const State = schema({ seats: [Seat] });

class Race extends Room {
  // At its defaults Colyseus sends a patch every 50 ms. An eager room sends one a move.
  onCreate({ eager }) {
    this.state = new State();
    this.state.seats.push(...[0, 1].map(() => new Seat({ n: 0, move: "" })));
    if (eager) this.patchRate = 60_000;
    this.onMessage("play", (client, { n, move }) => {
      const seat = this.state.seats[client.userData.seat];
      if (n !== seat.n + 1) return;
      seat.assign({ n, move });
      if (eager) this.broadcastPatch();
    });
  }

  onJoin(client, { seat }) {
    client.userData = { seat };
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("race", Race);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("listening");
