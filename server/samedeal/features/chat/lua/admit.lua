-- Count a line against a player's rate, and note its chat, so that a ban can find the line.
-- Returns the name, which is empty for a barred player, and how long they must wait first.
local names, bans, rate, chats = unpack(KEYS)
local player, chat, now, index_ms = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]
local burst, line_ms = tonumber(ARGV[5]), tonumber(ARGV[6])

local name = redis.call("HGET", names, player)
if not name or redis.call("SISMEMBER", bans, player) == 1 then
  return { "", 0 }
end

if line_ms > 0 then
  -- The key lasts until the whole allowance is back.
  local spent_ms = math.max(redis.call("PTTL", rate), 0) + line_ms
  if spent_ms > burst * line_ms then
    return { name, spent_ms - burst * line_ms }
  end
  redis.call("SET", rate, 1, "PX", spent_ms)
end

redis.call("ZADD", chats, now, chat)
redis.call("ZREMRANGEBYSCORE", chats, 0, now - index_ms)
redis.call("PEXPIRE", chats, index_ms)
return { name, 0 }
