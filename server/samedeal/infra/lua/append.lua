-- Add events to a log, if the log is still as its writer last saw it.
-- KEYS: the head, the log, the viewers, the reservation, the archived heads if the log is new,
-- then any keys that the effects touch.
-- Returns 1, or 0 if the writer must catch up and decide again.
local head, log, viewers, reservation = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
-- ARGV, after the seven below: each entry's id and value, then each effect as its length and words.
local expected, new_head, node, channels, id = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local insists, first_effect = ARGV[6] == "1", 8 + 2 * ARGV[7]

if expected == "0:0" and redis.call("HEXISTS", KEYS[5], id) == 1 then
  return 0
end

local present = redis.call("HKEYS", viewers)
local shared = #present > 1 or (present[1] ~= nil and present[1] ~= node)

-- A node that keeps losing to a busier one reserves the next append, so that no racer starves.
local reserved_for = shared and redis.call("GET", reservation)
if reserved_for and reserved_for ~= node then
  return 0
end
if (redis.call("GET", head) or "0:0") ~= expected then
  if insists and shared then
    redis.call("SET", reservation, node, "PX", 100)
  end
  return 0
end

-- A full Redis refuses only a script's first write, so that write must be one that needs memory.
for at = 8, first_effect - 1, 2 do
  redis.call("XADD", log, ARGV[at], "e", ARGV[at + 1])
end
redis.call("SET", head, new_head)
if reserved_for then
  redis.call("DEL", reservation)
end
local at = first_effect
while ARGV[at] do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
for _, other in ipairs(present) do
  if other ~= node then
    redis.call("SPUBLISH", channels .. other, id)
  end
end
return 1
