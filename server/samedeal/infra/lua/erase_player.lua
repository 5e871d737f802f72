-- Forget a player's name and every way to be that player.
-- The keys after these four are sets of players.
local names, tokens, own_tokens, link = unpack(KEYS)
local player = ARGV[1]

for _, token_hash in ipairs(redis.call("SMEMBERS", own_tokens)) do
  redis.call("HDEL", tokens, token_hash)
end
redis.call("DEL", own_tokens, link)
redis.call("HDEL", names, player)
for at = 5, #KEYS do
  redis.call("SREM", KEYS[at], player)
end
