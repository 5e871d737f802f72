"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram

SOCKETS = Gauge("samedeal_sockets", "Open connections to races.", multiprocess_mode="livesum")
ROOMS = Gauge("samedeal_races_in_memory", "Races held in memory.", multiprocess_mode="livesum")
RACES = Counter("samedeal_races_created", "Races created.", ["game", "kind"])
EVENTS = Counter("samedeal_events", "Events appended to logs.")
CONFLICTS = Counter(
    "samedeal_append_conflicts", "Appends that lost to another node's, and retried."
)
REFUSALS = Counter("samedeal_refusals", "Commands and requests refused.", ["code"])
SLOW_READERS = Counter("samedeal_slow_readers", "Sockets closed because they did not read.")
REDIS_UP = Gauge("samedeal_redis_up", "1 while Redis answers.", multiprocess_mode="livemin")
REDIS_ERRORS = Counter("samedeal_redis_errors", "Commands that Redis refused, as when it is full.")
LOOP_LAG = Histogram(
    "samedeal_loop_lag_seconds",
    "How late the event loop runs a timer.",
    buckets=(0.002, 0.01, 0.05, 0.25, 1),
)

# A server starts only if Redis answers. Helper processes import this too, and never say otherwise.
REDIS_UP.set(1)
