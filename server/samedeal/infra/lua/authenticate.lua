-- Find the player who holds a token: id, name, whether a bot, and whether banned.
-- It also notes the use. That is one step with finding them, so that pruning cannot come between.
local tokens, names, bots, bans, devices, guests = unpack(KEYS)
local token_hash, device, label = unpack(ARGV)
local acting, note_every_ms = ARGV[4] == "1", tonumber(ARGV[5])

local player = redis.call("HGET", tokens, token_hash)
local name = player and redis.call("HGET", names, player)
if not name then
  return false
end

if acting and redis.call("ZSCORE", guests, player) then
  redis.call("ZREM", guests, player)
end

local now = redis.call("TIME")[1] .. "000"
local added, used = string.match(redis.call("HGET", devices, device) or "0 0", "^(%d+) (%d+)")
if now - used >= note_every_ms then
  -- Reading must go on while Redis refuses writes.
  local noted = redis.pcall("HSET", devices, device, added .. " " .. now .. " " .. label)
  if type(noted) == "number" then
    redis.call("ZADD", guests, "XX", now, player)
  else
    -- A guest whose return cannot be noted is kept for good. A full Redis still removes.
    redis.pcall("ZREM", guests, player)
  end
end
return { player, name, redis.call("SISMEMBER", bots, player), redis.call("SISMEMBER", bans, player) }
