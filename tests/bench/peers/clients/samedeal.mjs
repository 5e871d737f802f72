import { once } from "node:events";
import WebSocket from "ws";

const players = [];

async function post(url, path, body, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`${url}/api/v1${path}`, options);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export async function connect(url, id, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const socket = new WebSocket(`${url.replace("http", "ws")}/api/v1/races/${id}/ws`, { headers });
  await once(socket, "message");
  return socket;
}

function started(socket, seat, heard, refused) {
  return new Promise((resolve) => {
    socket.on("message", (text) => {
      const message = JSON.parse(text);
      if (message.type === "moved") heard(seat, message.seat, message.n);
      else if (message.type === "seat_ended") heard(seat, message.seat, message.n);
      else if (message.type === "progress") heard(seat, message.seat, message.moves);
      else if (message.type === "rejected") refused(message);
      else if (message.type === "started") resolve();
    });
  });
}

/** Seats are spread over the nodes of `urls`. */
export async function openRace({ urls, seats }, { game, seed }, heard, refused) {
  for (let seat = 0; seat < seats; seat++) players[seat] ??= post(urls[0], "/players", {});
  const tokens = (await Promise.all(players)).map((player) => player.token);
  const settings = { game, seed, seats, countdown_s: 0, time_limit_s: 3600, after_win_s: 3600 };
  const { id } = await post(urls[0], "/races", settings, tokens[0]);
  const sockets = [];
  for (const [seat, token] of tokens.entries()) {
    await post(urls[0], `/races/${id}/join`, {}, token);
    sockets.push(await connect(urls[seat % urls.length], id, token));
  }
  const starts = sockets.map((socket, seat) => started(socket, seat, heard, refused));
  for (const socket of sockets) socket.send('{"type":"ready"}');
  await Promise.all(starts);
  return {
    id,
    senders: sockets.map((socket) => (n, move) => {
      socket.send(JSON.stringify(move === "stop" ? { type: move, n } : { type: "move", n, move }));
    }),
    close: () => Promise.all(sockets.map((socket) => once(socket, "close", socket.close()))),
  };
}
