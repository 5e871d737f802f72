-- Add a seed to a reserve, which expires if nothing more is added.
local seed, life_ms = unpack(ARGV)

redis.call("RPUSH", KEYS[1], seed)
redis.call("PEXPIRE", KEYS[1], life_ms)
