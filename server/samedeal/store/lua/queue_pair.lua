-- Pair a player with the nearest in rating of those who are waiting, if near enough by now.
-- Returns the player's match, new or not; or "left", "alone", or "pairable" if it lacks only a seed.
local tickets, leases, matches = unpack(KEYS)
local game, player, race, seed = unpack(ARGV, 1, 4)
local now, lease_ms, first_gap, gap_a_second = tonumber(ARGV[5]), unpack(ARGV, 6, 8)

local function ticket(holder)
  local since, rating = string.match(redis.call("HGET", tickets, holder) or "", "(%S+) (%S+)")
  return tonumber(since), tonumber(rating)
end

local since, rating = ticket(player)
if not since then
  return "left"
end
local match = redis.call("HGET", matches, player)
if match then
  return match
end
-- Not each time, since every write waits for the disk.
if tonumber(redis.call("ZSCORE", leases, player) or 0) < now + lease_ms * 2 / 3 then
  redis.call("ZADD", leases, now + lease_ms, player)
end

-- Players of like rating are paired as they come, so few are ever waiting.
local best, best_gap, best_since
for _, other in ipairs(redis.call("ZRANGE", leases, now + 1, "+inf", "BYSCORE")) do
  local other_since, other_rating = ticket(other)
  if other ~= player and other_since and redis.call("HEXISTS", matches, other) == 0 then
    local gap = math.abs(rating - other_rating)
    local waited_s = math.max(now - math.min(since, other_since), 0) / 1000
    local nearer = not best or gap < best_gap or (gap == best_gap and other_since < best_since)
    if nearer and gap <= first_gap + gap_a_second * waited_s then
      best, best_gap, best_since = other, gap, other_since
    end
  end
end
if not best then
  return "alone"
elseif seed == "" then
  return "pairable"
end

local players = best_since <= since and { best, player } or { player, best }
match = cjson.encode({ race = race, seed = seed, game = game, at = now, players = players })
redis.call("HSET", matches, player, match, best, match)
redis.call("ZADD", leases, now, player, now, best)
return match
