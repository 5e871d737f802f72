-- Add items from a backup to a key. ARGV, after the two below: each item as its length and words.
local key = KEYS[1]
local command, expires_at = ARGV[1], ARGV[2]

local at = 3
while ARGV[at] do
  redis.call(command, key, unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
if expires_at ~= "" then
  redis.call("PEXPIREAT", key, expires_at)
end
