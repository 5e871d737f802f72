-- Note that a node reached this partition at `now`. Too long a gap before that was an outage.
-- `uptime` has the time of the last heartbeat in `covered`, and the last outage's end in `outage`.
local uptime, outages = KEYS[1], KEYS[2]
local now, longest_gap_ms, kept = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

local covered = redis.call("HGET", uptime, "covered") or "0"
if now - covered > longest_gap_ms then
  redis.call("LPUSH", outages, covered .. " " .. now)
  redis.call("LTRIM", outages, 0, kept - 1)
  redis.call("HSET", uptime, "covered", now, "outage", now)
elseif now - covered > 0 then
  redis.call("HSET", uptime, "covered", now)
end
