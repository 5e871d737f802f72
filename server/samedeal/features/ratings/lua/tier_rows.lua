-- Move some rows of a board of ratings that are in neither tier into theirs. Returns how many.
-- An earlier release wrote them, and under it every race helped to settle a rating.
local board, skills = unpack(KEYS)
local tier, races_to_settle, most = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]

local players = redis.call("ZRANGE", board, -tier / 2, tier / 2, "BYSCORE", "LIMIT", 0, most)
for _, player in ipairs(players) do
  local races = cmsgpack.unpack(redis.call("HGET", skills, player))[3]
  redis.call("ZINCRBY", board, races < races_to_settle and tier or -tier, player)
end
return #players
