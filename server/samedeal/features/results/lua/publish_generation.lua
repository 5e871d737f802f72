-- Make a pending generation live, if it has counted every result. Returns the live generation.
local generations, results, cursor = unpack(KEYS)
local pending, channel = tonumber(ARGV[1]), ARGV[2]

local live = tonumber(redis.call("HGET", generations, "live") or 0)
if pending > live and tonumber(redis.call("GET", cursor) or 0) == redis.call("XLEN", results) then
  redis.call("HSET", generations, "live", pending)
  redis.call("SPUBLISH", channel, redis.call("XLEN", results))
  return pending
end
return live
