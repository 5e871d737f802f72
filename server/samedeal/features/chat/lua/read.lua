-- Read the lines after the `known` ones, or all of them if any of those has gone.
-- Returns whether it is all of them, the lines, and the hosts' marks.
local lines, marks = unpack(KEYS)
local after, known, replicas = unpack(ARGV)

-- WAIT covers a connection's own writes, so with replicas make one: what is read is theirs too.
-- This one changes nothing, and a full Redis allows it.
local expires = redis.call("PEXPIRETIME", lines)
if replicas ~= "0" and expires > 0 then
  redis.call("PEXPIREAT", lines, string.format("%d", expires))
end

local entries = redis.call("XRANGE", lines, "(" .. after, "+")
local whole = known + #entries ~= redis.call("XLEN", lines)
if whole then
  entries = redis.call("XRANGE", lines, "-", "+")
end
return { whole, entries, redis.call("SMEMBERS", marks) }
