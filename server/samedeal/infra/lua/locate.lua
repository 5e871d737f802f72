-- A log's head in Redis, and its head in the archive. One step, since the log may be moving.
local head, archived = unpack(KEYS)
return { redis.call("GET", head), redis.call("HGET", archived, ARGV[1]) }
