-- Delete the words of every action that was about a player.
local words, by_player = unpack(KEYS)
local prefix = ARGV[1] .. ":"

for _, entry in ipairs(redis.call("ZRANGE", by_player, "[" .. prefix, "(" .. prefix .. "~", "BYLEX")) do
  redis.call("HDEL", words, entry:sub(#prefix + 1))
  redis.call("ZREM", by_player, entry)
end
