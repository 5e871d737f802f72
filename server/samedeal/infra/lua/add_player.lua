-- Add a player, with a first token.
local names, bots, tokens, own_tokens, devices, guests = unpack(KEYS)
local player, name, bot, token_hash, device, label, prunable = unpack(ARGV)
local now = redis.call("TIME")[1] .. "000"

redis.call("HSET", names, player, name)
if bot == "1" then
  redis.call("SADD", bots, player)
end
redis.call("HSET", tokens, token_hash, player)
redis.call("SADD", own_tokens, token_hash)
redis.call("HSET", devices, device, now .. " " .. now .. " " .. label)
if prunable == "1" then
  redis.call("ZADD", guests, now, player)
end
