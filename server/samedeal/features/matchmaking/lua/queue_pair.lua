-- Pair a player with the nearest in rating of those who are waiting, if the gap is allowed by now.
-- Returns the player's match, new or not; or "left", "held" during a leaver's wait, "alone", or
-- "pairable" if it lacks only a seed. With a `lease_ms` of 0 it only looks.
local tickets, leases, ratings, matches, waits, apart = unpack(KEYS)
local game, player, race, seed = unpack(ARGV, 1, 4)
local now, lease_ms, first_gap, gap_a_second = tonumber(ARGV[5]), unpack(ARGV, 6, 8)

local function ticket(holder)
  local since, rating = string.match(redis.call("HGET", tickets, holder) or "", "(%S+) (%S+)")
  return tonumber(since), tonumber(rating)
end

local function end_of(set, member)
  return tonumber(redis.call("ZSCORE", set, member) or 0)
end

local function lasts(set, member)
  return end_of(set, member) > now
end

local function is_waiting(other)
  return lasts(leases, other)
    and ticket(other)
    and redis.call("HEXISTS", matches, other) == 0
    and not lasts(waits, other)
end

-- The first waiter in a range of ratings whom the player may meet. Those who have gone are removed
-- on the way, so each is passed over only once.
local function first_waiter(from, to, ...)
  local skipped = 0
  while true do
    local other = redis.call("ZRANGE", ratings, from, to, "BYSCORE", "LIMIT", skipped, 1, ...)[1]
    if not other then
      return nil
    elseif other == player or lasts(apart, player .. " " .. other) then
      skipped = skipped + 1
    elseif is_waiting(other) then
      return other
    else
      redis.call("ZREM", ratings, other)
    end
  end
end

local since, rating = ticket(player)
if not since or (lease_ms == "0" and not lasts(leases, player)) then
  return "left"
end
local match = redis.call("HGET", matches, player)
if match then
  return match
elseif lasts(waits, player) then
  return "held"
end
-- The lease is renewed only when a third of it has passed, since every write waits for the disk.
if end_of(leases, player) < now + lease_ms * 2 / 3 then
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
