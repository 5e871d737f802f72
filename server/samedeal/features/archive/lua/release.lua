#!lua flags=allow-oom
-- Let go of a log whose copy has been checked. Returns 1, or 0 if Redis holds another log by now.
-- It runs in a full Redis too, since it is what makes room.
-- KEYS: the head, the log, the archived heads, then any keys that the commands touch.
local head, log, archived = unpack(KEYS)
-- ARGV, after the three below: each command as its length and words.
local id, copied, may_be_new = ARGV[1], ARGV[2], ARGV[3] == "1"

local held = redis.call("GET", head) or redis.call("HGET", archived, id)
if held ~= copied and (held or not may_be_new) then
  return 0
end
redis.call("HSET", archived, id, copied)
redis.call("UNLINK", head, log)
local at = 4
while ARGV[at] do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return 1
