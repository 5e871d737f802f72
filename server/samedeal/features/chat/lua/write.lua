-- Add a line, and drop those that have expired. ARGV ends with the ids of others to drop.
local lines = KEYS[1]
local channel, news, player, name, text, held_by, expired, life_ms, most = unpack(ARGV)

redis.call("XADD", lines, "MAXLEN", most, "*", "p", player, "n", name, "t", text, "h", held_by)
redis.call("XTRIM", lines, "MINID", expired)
if ARGV[10] then
  redis.call("XDEL", lines, unpack(ARGV, 10))
end
redis.call("PEXPIRE", lines, life_ms)
redis.call("SPUBLISH", channel, news)
