#!lua flags=allow-oom
-- Take the logs that ended by a time, and put them off, so that other nodes leave them for a while.
-- Returns them, and the earliest time in the set.
local ended = KEYS[1]
local by, put_off_to, most = unpack(ARGV)

local items = redis.call("ZRANGE", ended, "-inf", by, "BYSCORE", "LIMIT", 0, most)
for _, item in ipairs(items) do
  redis.call("ZADD", ended, put_off_to, item)
end
return { items, redis.call("ZRANGE", ended, 0, 0, "WITHSCORES")[2] }
