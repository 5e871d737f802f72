-- Put a log in order, if its head is still as the caller saw it. Returns 1, or 0 if it is not.
-- KEYS: the head, the log, the copy, the archived heads, then any keys that the commands touch.
local head, log, copy, archived = unpack(KEYS, 1, 4)
-- ARGV, after the three below: each command as its length and words.
local id, expected, replaces_log = ARGV[1], ARGV[2], ARGV[3] == "1"

local in_redis = redis.call("GET", head)
local in_archive = not in_redis and redis.call("HGET", archived, id)
if (in_redis or in_archive or "") ~= expected or (in_archive and replaces_log) then
  return 0
end
-- A full Redis refuses only a script's first write, and COPY is one that needs memory.
if replaces_log and redis.call("COPY", log, copy, "REPLACE") == 1 then
  redis.call("PERSIST", copy)
  redis.call("DEL", log)
end
local at = 4
while ARGV[at] do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return 1
