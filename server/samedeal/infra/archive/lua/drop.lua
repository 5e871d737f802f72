#!lua flags=allow-oom
-- Take a log off the queue, unless it has grown since it was looked at.
local head, ended = unpack(KEYS)
local expected, item = unpack(ARGV)

if (redis.call("GET", head) or "") == expected then
  redis.call("ZREM", ended, item)
end
