-- Give a player a recovery code in place of any other. Returns 0 if the player is gone.
local names, codes, owners = unpack(KEYS)
local player, code_hash, now = unpack(ARGV)

if redis.call("HEXISTS", names, player) == 0 then
  return 0
end
local earlier = redis.call("HGET", codes, player)
redis.call("HSET", codes, player, code_hash .. " " .. now)
redis.call("HSET", owners, code_hash, player)
if earlier then
  redis.call("HDEL", owners, string.match(earlier, "^%x+"))
end
return 1
