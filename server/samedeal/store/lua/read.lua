-- Read a page of a race's log and, in the same step, say whether this node wants its news.
-- `watching` is the node's number of spectators, "gone" once it has no socket, or "" for no change.
-- Returns the head, the entries, the spectators on other nodes, and the rematch.
local head, log, viewers, rematch = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local first, page, node, channels, race, watching, now, lease_ms = unpack(ARGV)

-- WAIT covers a connection's own writes, so with replicas make one: what is read is theirs too.
local replicated = KEYS[5]
if replicated then
  redis.call("SET", replicated, 1)
end

local before = redis.call("HGET", viewers, node)
local watched = before and string.match(before, "^%d+") or "0"
-- pcall, since a full Redis must still be read.
if watching == "gone" then
  redis.pcall("HDEL", viewers, node)
elseif watching ~= "" then
  redis.pcall("HSET", viewers, node, watching .. " " .. string.format("%d", now + lease_ms))
  redis.pcall("PEXPIRE", viewers, lease_ms)
end
local changed = watching ~= "" and (watching == "gone" and "0" or watching) ~= watched

local elsewhere = 0
local present = redis.call("HGETALL", viewers)
for at = 1, #present, 2 do
  local other, count, expires = present[at], string.match(present[at + 1], "(%d+) (%d+)")
  if other ~= node and tonumber(expires) < tonumber(now) then
    redis.pcall("HDEL", viewers, other)
  elseif other ~= node then
    elsewhere = elsewhere + count
    if changed then
      redis.call("SPUBLISH", channels .. other, race)
    end
  end
end

local entries = redis.call("XRANGE", log, first, "+", "COUNT", page)
return { redis.call("GET", head), entries, elsewhere, redis.call("GET", rematch) }
