-- Read the lines after the `known` ones, or all of them if any of those has gone.
-- Returns whether it is all of them, the lines, and the hosts' marks.
local lines, marks = unpack(KEYS)
local after, known = unpack(ARGV)

local entries = redis.call("XRANGE", lines, "(" .. after, "+")
local whole = known + #entries ~= redis.call("XLEN", lines)
if whole then
  entries = redis.call("XRANGE", lines, "-", "+")
end
return { whole, entries, redis.call("SMEMBERS", marks) }
