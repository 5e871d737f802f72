-- Record an action, and drop the oldest one beyond the bound.
local actions, words, by_player = unpack(KEYS)
local facts, text, player, most = unpack(ARGV)

local id = redis.call("XADD", actions, "*", "facts", facts, "player", player)
if text ~= "" then
  redis.call("HSET", words, id, text)
  if player ~= "" then
    redis.call("ZADD", by_player, 0, player .. ":" .. id)
  end
end

if redis.call("XLEN", actions) > tonumber(most) then
  local oldest, fields = unpack(redis.call("XRANGE", actions, "-", "+", "COUNT", 1)[1])
  redis.call("XTRIM", actions, "MAXLEN", redis.call("XLEN", actions) - 1)
  redis.call("HDEL", words, oldest)
  redis.call("ZREM", by_player, fields[4] .. ":" .. oldest)
end
