-- Trade a player's link for one more token. Returns 0 if the link is not this one any more.
local link, tokens, own_tokens = unpack(KEYS)
local player, code_hash, token_hash = unpack(ARGV)

if redis.call("GET", link) ~= code_hash then
  return 0
end
redis.call("HSET", tokens, token_hash, player)
redis.call("SADD", own_tokens, token_hash)
redis.call("DEL", link)
return 1
