#!lua flags=allow-oom
-- Queue a log by the time of its last event, unless it expires. Returns that time if it is new.
local log, ended = unpack(KEYS)
local item = ARGV[1]

if redis.call("ZSCORE", ended, item) or redis.call("PTTL", log) ~= -1 then
  return false
end
local last = redis.call("XREVRANGE", log, "+", "-", "COUNT", 1)[1]
local at = last and string.match(last[1], "%d+$")
if at then
  redis.call("ZADD", ended, at, item)
end
return at
