-- Add a player, with a first token.
local names, bots, tokens, own_tokens = unpack(KEYS)
local player, name, bot, token_hash = unpack(ARGV)

redis.call("HSET", names, player, name)
if bot == "1" then
  redis.call("SADD", bots, player)
end
redis.call("HSET", tokens, token_hash, player)
redis.call("SADD", own_tokens, token_hash)
