-- Give each race the next position in the results, unless it has one.
-- ARGV: each race's id and result, which become an entry's one field and its value.
local results, positions = unpack(KEYS)

local function entered(race)
  local position = redis.call("HGET", positions, race)
  -- An index that came from a backup may be ahead of the results.
  local entry = position and redis.call("XRANGE", results, position, position)[1]
  return entry and entry[2][1] == race
end

for at = 1, #ARGV, 2 do
  local race, result = ARGV[at], ARGV[at + 1]
  if not entered(race) then
    local position = redis.call("XLEN", results) + 1
    redis.call("XADD", results, position .. "-0", race, result)
    redis.call("HSET", positions, race, position)
  end
end
