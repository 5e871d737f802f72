-- Make a pending generation live, if it has counted every result. Returns the live generation.
local generations, results, cursor = unpack(KEYS)
local pending = tonumber(ARGV[1])

local live = tonumber(redis.call("HGET", generations, "live") or 0)
if pending > live and tonumber(redis.call("GET", cursor) or 0) == redis.call("XLEN", results) then
  redis.call("HSET", generations, "live", pending)
  return pending
end
return live
