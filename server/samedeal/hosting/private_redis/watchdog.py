"""Starts the private Redis safely, and starts it again when it dies."""

import shlex
import threading
from collections.abc import Callable
from pathlib import Path
from time import monotonic

import structlog

from samedeal.hosting import aof
from samedeal.hosting.private_redis import programs
from samedeal.hosting.private_redis.problems import RedisProblem, UnreadableFormat, unusable
from samedeal.hosting.private_redis.process import RedisProcess, is_disk_full, stop_leftover
from samedeal.hosting.private_redis.sockets import announce_outage, socket_path
from samedeal.infra.redis.health import UNSTABLE_KEY

_POLL_S = 0.05
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.5, 15.0
# A run that lasts this long ends a series of crashes.
_STABLE_S = 60.0
# A small write can fit into the file's last block even though the disk is full.
_TEST_WRITE_BYTES = 256 * 1024
_TEST_KEY = "sd:{private}:test"

log = structlog.get_logger()


class Watchdog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._redis: RedisProcess | None = None
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._pause_s = _FIRST_PAUSE_S

    def start(self, say: Callable[[str], None], serving: bool) -> None:
        """Raises `RedisProblem`. Only when `serving` is the disk tested and Redis restarted."""
        stop_leftover(self._folder)
        self._launch(say, test_write=serving and is_disk_full(self._folder))
        if serving:
            self._watcher.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._watcher.is_alive():
            self._watcher.join()
        if self._redis:
            self._redis.stop()
            socket_path(self._folder).unlink(missing_ok=True)

    def cause_of_death(self) -> RedisProblem | None:
        if self._redis and self._redis.ends_soon():
            return self._redis.cause_of_death()
        return None

    def _launch(
        self,
        say: Callable[[str], None],
        test_write: bool,
        unstable: tuple[str, float] | None = None,
    ) -> None:
        """Clients reach Redis only after all of this has succeeded. Raises `RedisProblem`."""
        try:
            self._remove_torn_writes(say)
            redis = self._load(say)
            if test_write:
                redis.execute("SET", _TEST_KEY, bytes(_TEST_WRITE_BYTES), "PX", 1)
            if unstable:
                summary, seconds = unstable
                redis.execute("SET", UNSTABLE_KEY, summary, "PX", round(seconds * 1000))
            redis.admit_clients()
        except OSError as error:
            raise unusable(self._folder, error) from None

    def _remove_torn_writes(self, say: Callable[[str], None]) -> None:
        try:
            copies = aof.remove_torn_writes(self._folder / aof.FOLDER_NAME, self._folder)
        except aof.CorruptFile as corrupt:
            raise RedisProblem(
                f"{corrupt.path} is damaged at byte {corrupt.offset:,} of "
                f"{corrupt.path.stat().st_size:,}, and has not been changed. Import a backup into "
                "a new folder. Or, to give up all that was stored after that byte, copy this "
                f"folder and run: truncate -s {corrupt.offset} {shlex.quote(str(corrupt.path))}",
                "Its data is damaged.",
            ) from None
        for copy in copies:
            say(f"A crash cut a write short before it was acknowledged. It was moved to {copy}.")

    def _load(self, say: Callable[[str], None]) -> RedisProcess:
        writer = programs.last_writer(self._folder)
        candidates = programs.candidates(writer, say)
        for program in candidates:
            self._redis = RedisProcess(program, self._folder)
            try:
                self._redis.wait_until_loaded(self._stopping)
            except UnreadableFormat:
                if writer is None or program.must_read(writer):
                    raise
                continue
            if writer and (writer.name, writer.version[:2]) != (program.name, program.version[:2]):
                say(f"{self._folder} was written by {writer}. From now on, {program} has it.")
            programs.note_writer(self._folder, program)
            return self._redis
        assert writer
        raise programs.no_reader(self._folder, writer, candidates)

    def _watch(self) -> None:
        longest_run_s, restarted = 0.0, False
        while True:
            started_at = monotonic()
            if not (problem := self._wait_for_death()):
                return
            run_s = monotonic() - started_at
            if restarted and run_s < _STABLE_S:
                # It crashes repeatedly, so it counts as ready only once it outlasts those runs.
                longest_run_s = max(longest_run_s, run_s)
                self._restart(problem, unready_s=min(2 * longest_run_s + 2, _STABLE_S))
            else:
                longest_run_s, self._pause_s = 0.0, _FIRST_PAUSE_S
                self._restart(problem, unready_s=0)
            restarted = True

    def _wait_for_death(self) -> RedisProblem | None:
        """None if the server stops first."""
        while self._redis and not self._stopping.wait(_POLL_S):
            # Ctrl+C reaches Redis too, which then ends a moment before the server does.
            if self._redis.status == 0 and self._stopping.wait(1):
                break
            if self._redis.status is not None:
                return self._redis.cause_of_death()
        return None

    def _restart(self, problem: RedisProblem, unready_s: float) -> None:
        """Tries, with longer and longer pauses, until it succeeds or the server stops."""
        with announce_outage(socket_path(self._folder), problem.summary) as responder:
            while not self._stopping.is_set():
                log.error("redis_died", cause=str(problem), retry_in_s=self._pause_s)
                responder.summary = problem.summary
                if self._stopping.wait(self._pause_s):
                    return
                self._pause_s = min(2 * self._pause_s, _LONGEST_PAUSE_S)
                try:
                    unstable = (problem.summary, unready_s) if unready_s else None
                    self._launch(_log_notice, test_write=True, unstable=unstable)
                except RedisProblem as next_problem:
                    problem = next_problem
                    if self._redis:
                        self._redis.stop()
                else:
                    log.info("redis_restarted")
                    return


def _log_notice(message: str) -> None:
    log.warning("redis_notice", message=message)
