-- Change a player's name, unless the player has been erased. Returns 1 if it was changed.
local names = KEYS[1]
local player, name = unpack(ARGV)

if redis.call("HEXISTS", names, player) == 0 then
  return 0
end
redis.call("HSET", names, player, name)
return 1
