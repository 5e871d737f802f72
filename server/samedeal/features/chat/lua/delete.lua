-- Delete the lines in a range of ids: those of one player, or all if `player` is empty.
local lines = KEYS[1]
local channel, news, first, last, player = unpack(ARGV)

for _, entry in ipairs(redis.call("XRANGE", lines, first, last)) do
  local id, author = entry[1], entry[2][2]
  if player == "" or author == player then
    redis.call("XDEL", lines, id)
  end
end
redis.call("SPUBLISH", channel, news)
