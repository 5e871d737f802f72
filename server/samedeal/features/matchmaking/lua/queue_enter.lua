-- Give a player a ticket, which is "<since> <rating>". One who asks again in time keeps `since`.
-- Returns `since`.
local tickets, leases, ratings, matches = unpack(KEYS)
local player, rating, now, place_kept_ms, match_kept_ms = unpack(ARGV)

for _, lapsed in ipairs(redis.call("ZRANGE", leases, "-inf", now - place_kept_ms, "BYSCORE")) do
  redis.call("ZREM", leases, lapsed)
  redis.call("ZREM", ratings, lapsed)
  redis.call("HDEL", tickets, lapsed)
end

-- A match stays until its player comes back, and some never do. Each comer clears a few.
local sample = redis.call("HRANDFIELD", matches, 8, "WITHVALUES")
for at = 1, #sample, 2 do
  if cjson.decode(sample[at + 1]).at < now - match_kept_ms then
    redis.call("HDEL", matches, sample[at])
  end
end

local since = string.match(redis.call("HGET", tickets, player) or now, "^%d+")
redis.call("HSET", tickets, player, since .. " " .. rating)
redis.call("ZADD", leases, "GT", now, player)
return since
