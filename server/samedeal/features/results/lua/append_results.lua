-- Give each race the next serial in the results, unless it has one.
-- ARGV: each race's id and result, which become an entry's one field and its value.
local results, serials = unpack(KEYS)

local function entered(race)
  local serial = redis.call("HGET", serials, race)
  -- An index that came from a backup may be ahead of the results.
  local entry = serial and redis.call("XRANGE", results, serial, serial)[1]
  return entry and entry[2][1] == race
end

for at = 1, #ARGV, 2 do
  local race, result = ARGV[at], ARGV[at + 1]
  if not entered(race) then
    local serial = redis.call("XLEN", results) + 1
    redis.call("XADD", results, serial .. "-0", race, result)
    redis.call("HSET", serials, race, serial)
  end
end
