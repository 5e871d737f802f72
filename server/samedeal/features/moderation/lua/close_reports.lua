-- Delete reports, and return those that were still open, so that only one caller gets each.
local reports, by_time = unpack(KEYS)

local closed = {}
for _, id in ipairs(ARGV) do
  local report = redis.call("HGET", reports, id)
  if report then
    table.insert(closed, report)
  end
  redis.call("HDEL", reports, id)
  redis.call("ZREM", by_time, id)
end
return closed
