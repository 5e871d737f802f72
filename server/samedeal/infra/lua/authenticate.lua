-- Find the player who holds a token: id, name, whether a bot, and whether banned.
local tokens, names, bots, bans = unpack(KEYS)

local player = redis.call("HGET", tokens, ARGV[1])
local name = player and redis.call("HGET", names, player)
if not name then
  return false
end
return { player, name, redis.call("SISMEMBER", bots, player), redis.call("SISMEMBER", bans, player) }
