-- Renew many waiters' leases. Returns the others: those who have left, been matched, or lapsed.
-- Leaving removes a lease and a match ends it, but a match in another game's queue does neither.
local leases, matches = unpack(KEYS)
local now, lease_ms = tonumber(ARGV[1]), tonumber(ARGV[2])
local players = { unpack(ARGV, 3) }

local lease_ends = redis.call("ZMSCORE", leases, unpack(players))
local matched = redis.call("HMGET", matches, unpack(players))
local changed, renewals, renewed_until = {}, {}, tostring(now + lease_ms)
for at, player in ipairs(players) do
  local lease_end = tonumber(lease_ends[at] or 0)
  if matched[at] or lease_end <= now then
    table.insert(changed, player)
  elseif lease_end < now + lease_ms * 2 / 3 then
    table.insert(renewals, renewed_until)
    table.insert(renewals, player)
  end
end
if #renewals > 0 then
  redis.call("ZADD", leases, unpack(renewals))
end
return changed
