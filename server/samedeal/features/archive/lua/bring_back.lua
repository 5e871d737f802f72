-- Put an archived log in Redis again. Returns 1, or 0 if it is not archived with that head.
-- ARGV, after the two below: each entry's id and value.
local head, log, archived = unpack(KEYS)
local id, expected = ARGV[1], ARGV[2]

if redis.call("HGET", archived, id) ~= expected then
  return 0
end
-- A full Redis refuses only a script's first write, so that write must be one that needs memory.
redis.call("SET", head, expected)
redis.call("DEL", log)
for at = 3, #ARGV, 2 do
  redis.call("XADD", log, ARGV[at], "e", ARGV[at + 1])
end
redis.call("HDEL", archived, id)
return 1
