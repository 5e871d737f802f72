-- Take a player out of every game's queue. KEYS: each game's tickets and leases.
local player = ARGV[1]

for at = 1, #KEYS, 2 do
  redis.call("HDEL", KEYS[at], player)
  redis.call("ZREM", KEYS[at + 1], player)
end
