-- Give a player one more token.
-- Returns 0 if the player is gone, or if `link_hash` is given and is no longer their link's.
local names, tokens, own_tokens, devices, link = unpack(KEYS)
local player, token_hash, device, label, link_hash = unpack(ARGV)
local now = redis.call("TIME")[1] .. "000"

if redis.call("HEXISTS", names, player) == 0 then
  return 0
end
if link_hash ~= "" and redis.call("GET", link) ~= link_hash then
  return 0
end
redis.call("HSET", tokens, token_hash, player)
redis.call("SADD", own_tokens, token_hash)
redis.call("HSET", devices, device, now .. " " .. now .. " " .. label)
if link_hash ~= "" then
  redis.call("DEL", link)
end
return 1
