-- Count some results, and move the cursor past them: both or neither.
-- ARGV, after the five below: each command as its length and words.
local generations, results, cursor = KEYS[1], KEYS[2], KEYS[3]
local generation, from, to, last_race, channel = unpack(ARGV, 1, 5)

local retired = tonumber(generation) < tonumber(redis.call("HGET", generations, "live") or 0)
local overtaken = (redis.call("GET", cursor) or "0") ~= from
-- A failover may have lost results since the caller read them.
local last = redis.call("XRANGE", results, to, to)[1]
if retired or overtaken or not last or last[2][1] ~= last_race then
  return
end

redis.call("SET", cursor, to)
local at = 6
while ARGV[at] do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
redis.call("SPUBLISH", channel, to)
