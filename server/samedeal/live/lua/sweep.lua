-- Find a partition's races whose deadline has passed, and keep its record of outages.
-- The caller has been in touch with this primary without a break from `since` until `now`.
-- Returns those races, and when the last outage ended.
local deadlines, rated, uptime = KEYS[1], KEYS[2], KEYS[3]
local now, since, patience_ms = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])

-- Only rated races care, so an idle server writes nothing.
if redis.call("EXISTS", rated) == 1 then
  local covered = tonumber(redis.call("HGET", uptime, "covered") or 0)
  if since <= covered then
    redis.call("HSET", uptime, "covered", math.max(now, covered))
  elseif now - covered >= patience_ms then
    -- No other server has vouched for the time before `since`.
    redis.call("HSET", uptime, "covered", now, "outage", since)
  end
end

local due = redis.call("ZRANGE", deadlines, "-inf", now, "BYSCORE", "LIMIT", 0, 100)
return { due, tonumber(redis.call("HGET", uptime, "outage") or 0) }
