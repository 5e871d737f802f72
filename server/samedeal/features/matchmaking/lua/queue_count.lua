-- How many are waiting for each game, one player aside. KEYS: each game's leases.
local now, player = unpack(ARGV)

local counts = {}
for at, leases in ipairs(KEYS) do
  counts[at] = redis.call("ZCOUNT", leases, "(" .. now, "+inf")
  if counts[at] > 0 and tonumber(redis.call("ZSCORE", leases, player) or 0) > tonumber(now) then
    counts[at] = counts[at] - 1
  end
end
return counts
