-- Put another name on a player's lines. An entry cannot be changed, so all are added anew.
local lines = KEYS[1]
local channel, news, player, name = unpack(ARGV)

local entries, expires = redis.call("XRANGE", lines, "-", "+"), redis.call("PEXPIRETIME", lines)
if #entries == 0 then
  return
end
redis.call("DEL", lines)
for _, entry in ipairs(entries) do
  local id, fields = unpack(entry)
  if fields[2] == player then
    fields[4] = name
  end
  redis.call("XADD", lines, id, unpack(fields))
end
if expires > 0 then
  redis.call("PEXPIREAT", lines, string.format("%d", expires))
end
redis.call("SPUBLISH", channel, news)
