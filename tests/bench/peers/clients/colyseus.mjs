import { Client } from "colyseus.js";

export async function openRace({ urls, eager }, _game, heard) {
  const client = new Client(urls[0]);
  const first = await client.create("race", { eager, seat: 0 });
  const rooms = [first, await client.joinById(first.roomId, { seat: 1 })];
  for (const [seat, room] of rooms.entries()) {
    room.onStateChange((state) => {
      for (const mover of [0, 1]) heard(seat, mover, state.seats[mover].n);
    });
  }
  return { senders: rooms.map((room) => (n, move) => room.send("play", { n, move })) };
}
