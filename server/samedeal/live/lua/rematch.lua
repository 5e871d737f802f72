-- Point a finished race at its rematch, and tell every node that has viewers of it.
local rematch, viewers = KEYS[1], KEYS[2]
local next_race, instead_of, channels, race = unpack(ARGV)

if (redis.call("GET", rematch) or "") ~= instead_of then
  return
end
redis.call("SET", rematch, next_race)
for _, node in ipairs(redis.call("HKEYS", viewers)) do
  redis.call("SPUBLISH", channels .. node, race)
end
