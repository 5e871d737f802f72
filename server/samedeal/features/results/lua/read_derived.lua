-- Run commands that read derived data. ARGV: each command as its length and words.
-- Returns the live generation, by which the caller knows whether it read that one, then the replies.
local generations = KEYS[1]

local replies = { tonumber(redis.call("HGET", generations, "live") or 0) }
local at = 1
while ARGV[at] do
  table.insert(replies, redis.call(unpack(ARGV, at + 1, at + ARGV[at])))
  at = at + ARGV[at] + 1
end
return replies
