import { randomUUID } from "node:crypto";
import { io } from "socket.io-client";

export async function openRace({ urls }, _game, heard) {
  const match = randomUUID();
  const senders = [];
  for (const seat of [0, 1]) {
    const playerID = String(seat);
    const socket = io(`${urls[0]}/race`, { transports: ["websocket"], forceNew: true });
    socket.emit("sync", match, playerID, undefined, 2);
    await new Promise((resolve) => socket.once("sync", resolve));
    socket.on("update", (_match, { G }) => {
      for (const [mover, { n }] of G.seats.entries()) heard(seat, mover, n);
    });
    senders.push((n, move) => {
      const action = { type: "MAKE_MOVE", payload: { type: "play", args: [n, move], playerID } };
      socket.emit("update", action, 0, match, playerID);
    });
  }
  return { senders };
}
