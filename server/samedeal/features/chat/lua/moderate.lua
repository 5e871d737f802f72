-- Set or clear a mark: `off`, or the id of a silenced player. Returns 0 if too many are silenced.
local marks = KEYS[2]
local channel, news, mark, wanted, off, most, life_ms = unpack(ARGV)

if wanted == "0" then
  redis.call("SREM", marks, mark)
elseif redis.call("SISMEMBER", marks, mark) == 0 then
  local silenced = redis.call("SCARD", marks) - redis.call("SISMEMBER", marks, off)
  if mark ~= off and silenced >= tonumber(most) then
    return 0
  end
  redis.call("SADD", marks, mark)
end
redis.call("PEXPIRE", marks, life_ms)
redis.call("SPUBLISH", channel, news)
return 1
