-- Take a player out of every game's queue. KEYS: each game's tickets, leases and ratings.
local player = ARGV[1]

for at = 1, #KEYS, 3 do
  redis.call("HDEL", KEYS[at], player)
  redis.call("ZREM", KEYS[at + 1], player)
  redis.call("ZREM", KEYS[at + 2], player)
end
