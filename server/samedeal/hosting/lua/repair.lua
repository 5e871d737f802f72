-- Put a log in order, if its head is still as the caller saw it. Returns 1, or 0 if it is not.
-- KEYS: the head, the log, the copy, then any keys that the commands touch.
local head, log, copy = KEYS[1], KEYS[2], KEYS[3]
-- ARGV, after the two below: each command as its length and words.
local expected, replaces_log = ARGV[1], ARGV[2] == "1"

if (redis.call("GET", head) or "") ~= expected then
  return 0
end
-- A full Redis refuses only a script's first write, and COPY is one that needs memory.
if replaces_log and redis.call("COPY", log, copy, "REPLACE") == 1 then
  redis.call("PERSIST", copy)
  redis.call("DEL", log)
end
local at = 3
while ARGV[at] do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return 1
