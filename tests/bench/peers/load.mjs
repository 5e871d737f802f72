// The load generator, the same for every server. It reads a job, sets up and says so, waits for a
// line, plays, reports, and keeps its sockets until its input ends. All lines are JSON.
// With `until_told`, it stops playing at the next line.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const AT_ONCE = 32;

const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const job = JSON.parse((await input.next()).value);
const client = await import(`./clients/${job.server}.mjs`);
const toRival = [];
const toMover = [];
let refusals = 0;
let told = false;

async function repeat(count, task) {
  const results = [];
  let next = 0;
  const worker = async () => {
    while (next < count) results.push(await task(next++));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return results;
}

/** One racer's moves, and how soon they were heard of by the racer and by the next seat. */
class Racer {
  sentAt = [];
  heard = { own: 0, rival: 0 };
  onHeard = () => {};

  hear(by, n) {
    const samples = by === "own" ? toMover : toRival;
    while (this.heard[by] < n) samples.push(performance.now() - this.sentAt[this.heard[by]++]);
    this.onHeard();
  }

  until(condition) {
    return new Promise((resolve) => {
      this.onHeard = () => condition() && resolve();
      this.onHeard();
    });
  }

  /** With a pace, moves keep to their times whatever the server does; without, to its answers. */
  async play(moves, send, everyMs) {
    const start = performance.now();
    for (const [index, move] of moves.entries()) {
      if (everyMs) await sleep(start + (index + Math.random()) * everyMs - performance.now());
      else await this.until(() => this.heard.own === index);
      if (told) break;
      this.sentAt.push(performance.now());
      send(index + 1, move);
    }
    const sent = this.sentAt.length;
    await this.until(() => this.heard.own === sent && this.heard.rival === sent);
  }
}

async function openRace(index) {
  const game = job.games[index % job.games.length];
  const racers = Array.from({ length: job.seats }, () => new Racer());
  const heard = (listener, mover, n) => {
    if (listener === mover) racers[mover].hear("own", n);
    else if (listener === (mover + 1) % job.seats) racers[mover].hear("rival", n);
  };
  const race = await client.openRace(job, game, heard, () => refusals++);
  const everyMs = job.moves_a_second && (1000 * job.races * job.seats) / job.moves_a_second;
  const play = () =>
    Promise.all(racers.map((racer, seat) => racer.play(game.moves, race.senders[seat], everyMs)));
  return { ...race, play };
}

function percentiles(samples) {
  const sorted = Float64Array.from(samples).sort();
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))] ?? null;
  return { p50: at(0.5), p99: at(0.99), max: at(1) };
}

async function report(ready, run) {
  console.log(JSON.stringify(ready));
  await input.next();
  console.log(JSON.stringify(await run()));
  await input.next();
  process.exit(0);
}

const played = () => ({
  moves: toMover.length,
  refusals,
  to_mover: percentiles(toMover),
  to_rival: percentiles(toRival),
});

if (job.watch) {
  const sockets = await repeat(job.spectators, () => client.connect(job.urls[0], job.watch));
  const got = sockets.map(() => 0);
  for (const [index, socket] of sockets.entries()) {
    socket.on("message", (text) => {
      got[index] += text.includes('"moved"');
    });
  }
  await report({}, async () => ({ fewest_moves_seen: Math.min(...got) }));
} else if (job.come_and_go) {
  await report({}, async () => {
    await repeat(job.races, async (index) => {
      const race = await openRace(index);
      await race.play();
      await race.close();
    });
    return played();
  });
} else {
  const races = await repeat(job.races, openRace);
  await report({ race: races[0].id }, async () => {
    const playing = Promise.all(races.map((race) => race.play()));
    if (job.until_told) told = Boolean(await input.next());
    // A refused move is never heard of, so there would be no end to wait for.
    if (!refusals) await playing;
    return played();
  });
}
