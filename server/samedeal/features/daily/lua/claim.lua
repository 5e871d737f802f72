-- Set a hash's field if it is missing or still as expected. Returns the value that stands.
local hash = KEYS[1]
local field, expected, value, kept_ms = unpack(ARGV)

local stored = redis.call("HGET", hash, field)
if stored and stored ~= expected then
  return stored
end
redis.call("HSET", hash, field, value)
redis.call("PEXPIRE", hash, kept_ms)
return value
