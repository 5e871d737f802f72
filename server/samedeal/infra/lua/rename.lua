-- Change a player's name, unless the player has just been erased.
local names = KEYS[1]
local player, name = unpack(ARGV)

if redis.call("HEXISTS", names, player) == 1 then
  redis.call("HSET", names, player, name)
end
