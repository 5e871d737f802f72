-- Remove a player's latest match, their conduct, and the pairs that they are in.
local matches, strikes, waits, apart = unpack(KEYS)
local player = ARGV[1]

redis.call("HDEL", matches, player)
redis.call("ZREM", strikes, player)
redis.call("ZREM", waits, player)
for _, pair in ipairs(redis.call("ZRANGE", apart, 0, -1)) do
  local one, other = string.match(pair, "(%S+) (%S+)")
  if one == player or other == player then
    redis.call("ZREM", apart, pair)
  end
end
