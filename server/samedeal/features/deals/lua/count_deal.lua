-- Count one deal of a kind in a day's hash, which expires.
local hash = KEYS[1]
local kind, kept_ms = unpack(ARGV)

redis.call("HINCRBY", hash, kind, 1)
redis.call("PEXPIRE", hash, kept_ms)
