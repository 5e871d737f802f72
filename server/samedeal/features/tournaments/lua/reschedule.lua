-- Say when a tournament next needs work, unless its log has grown since that was worked out.
-- An empty `at` means never. Returns 1, or 0 if the runner must look again.
local head, archived, schedule = unpack(KEYS)
local expected, id, at = unpack(ARGV)

if (redis.call("GET", head) or redis.call("HGET", archived, id) or "0:0") ~= expected then
  return 0
end
if at == "" then
  redis.call("ZREM", schedule, id)
else
  redis.call("ZADD", schedule, at, id)
end
return 1
