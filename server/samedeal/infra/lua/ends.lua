-- A log's first entries, its last one, and its head in the archive. One step, since it may be moving.
local log, archived = unpack(KEYS)
local id, first = unpack(ARGV)

return {
  redis.call("XRANGE", log, "-", "+", "COUNT", first),
  redis.call("XREVRANGE", log, "+", "-", "COUNT", 1),
  redis.call("HGET", archived, id),
}
