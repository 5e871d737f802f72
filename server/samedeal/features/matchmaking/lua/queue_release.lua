-- Forget a player's match, if it is still this one. With a `since`, the wait starts afresh.
local tickets, matches = unpack(KEYS)
local player, race, since = unpack(ARGV)

local match = redis.call("HGET", matches, player)
if not match or cjson.decode(match).race ~= race then
  return
end
redis.call("HDEL", matches, player)
local ticket = redis.call("HGET", tickets, player)
if ticket and since ~= "" then
  redis.call("HSET", tickets, player, (string.gsub(ticket, "^%d+", since)))
end
