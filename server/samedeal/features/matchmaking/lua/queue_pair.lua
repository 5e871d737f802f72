-- Pair a player with the nearest in rating of those who are waiting, if the gap is allowed by now.
-- Returns the player's match, new or not; or "left", "alone", or "pairable" if it lacks only a seed.
local tickets, leases, ratings, matches = unpack(KEYS)
local game, player, race, seed = unpack(ARGV, 1, 4)
local now, lease_ms, first_gap, gap_a_second = tonumber(ARGV[5]), unpack(ARGV, 6, 8)

local function ticket(holder)
  local since, rating = string.match(redis.call("HGET", tickets, holder) or "", "(%S+) (%S+)")
  return tonumber(since), tonumber(rating)
end

local function lease_end(holder)
  return tonumber(redis.call("ZSCORE", leases, holder) or 0)
end

local function is_waiting(other)
  return lease_end(other) > now and ticket(other) and redis.call("HEXISTS", matches, other) == 0
end

-- The first other waiter in a range of ratings. Those who have gone are removed on the way,
-- so each is passed over only once.
local function first_waiter(from, to, ...)
  while true do
    local found = redis.call("ZRANGE", ratings, from, to, "BYSCORE", "LIMIT", 0, 2, ...)
    local other = found[1] == player and found[2] or found[1]
    if not other or other == player then
      return nil
    elseif is_waiting(other) then
      return other
    end
    redis.call("ZREM", ratings, other)
  end
end

local since, rating = ticket(player)
if not since then
  return "left"
end
local match = redis.call("HGET", matches, player)
if match then
  return match
end
-- The lease is renewed only when a third of it has passed, since every write waits for the disk.
if lease_end(player) < now + lease_ms * 2 / 3 then
  redis.call("ZADD", leases, now + lease_ms, player)
end
-- The fraction sorts players of one rating by when they came.
redis.call("ZADD", ratings, rating + since / 1e13, player)

local neighbours = { first_waiter(rating, "+inf") }
local below = first_waiter("(" .. rating, "-inf", "REV")
if below then
  -- `below` is the last to arrive with its rating, but the first to arrive should be paired.
  table.insert(neighbours, first_waiter(math.floor(redis.call("ZSCORE", ratings, below)), "+inf"))
end

local best, best_gap, best_since
for _, other in ipairs(neighbours) do
  local other_since, other_rating = ticket(other)
  local gap = math.abs(rating - other_rating)
  local waited_s = math.max(now - math.min(since, other_since), 0) / 1000
  local nearer = not best or gap < best_gap or (gap == best_gap and other_since < best_since)
  if nearer and gap <= first_gap + gap_a_second * waited_s then
    best, best_gap, best_since = other, gap, other_since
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
redis.call("ZREM", ratings, player, best)
return match
