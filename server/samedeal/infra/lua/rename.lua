-- Change a player's name, unless the player has just been erased. Returns 0 if it is locked.
local names, locks = unpack(KEYS)
local player, name, locking = ARGV[1], ARGV[2], ARGV[3] == "1"

if not locking and redis.call("SISMEMBER", locks, player) == 1 then
  return 0
end
if redis.call("HEXISTS", names, player) == 1 then
  redis.call("HSET", names, player, name)
  if locking then
    redis.call("SADD", locks, player)
  end
end
return 1
