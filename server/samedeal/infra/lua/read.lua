-- Read a page of a log and, in the same step, say whether this node wants its news.
-- `watching` is the node's number of spectators, "gone" once it has no socket, or "" for no change.
-- `players` are the participants who are on this node, with spaces between them.
-- Returns the head, the entries, the spectators and the players on other nodes, and the successor.
local head, log, viewers, successor, listed, attended_until = unpack(KEYS)
local first, page, node, channels, id, watching, now, lease_ms, players, linger_ms = unpack(ARGV)

-- A node's entry is its spectators, when its lease ends, and its players.
local function parse(entry)
  return string.match(entry, "^(%d+) (%d+) ?(.*)")
end

local watched, _, had = parse(redis.call("HGET", viewers, node) or "0 0")
-- pcall, since a full Redis must still be read.
if watching == "gone" then
  redis.pcall("HDEL", viewers, node)
elseif watching ~= "" then
  redis.pcall("HSET", viewers, node, string.format("%d %d %s", watching, now + lease_ms, players))
  redis.pcall("PEXPIRE", viewers, lease_ms)
end
local changed = watching ~= ""
  and ((watching == "gone" and "0" or watching) ~= watched or players ~= had)

local elsewhere, others, attended = 0, {}, now + linger_ms
local present = redis.call("HGETALL", viewers)
for at = 1, #present, 2 do
  local other, count, expires, theirs = present[at], parse(present[at + 1])
  if theirs ~= "" then
    attended = math.max(attended, expires)
  end
  if other ~= node and tonumber(expires) < tonumber(now) then
    redis.pcall("HDEL", viewers, other)
  elseif other ~= node then
    elsewhere = elsewhere + count
    others[#others + 1] = theirs
    if changed then
      redis.call("SPUBLISH", channels .. other, id)
    end
  end
end

-- A time, not a flag, so that a lobby also leaves the home page when its node has died.
if watching ~= "" and (players ~= "" or had ~= "") and redis.call("HEXISTS", listed, id) == 1 then
  redis.pcall("HSET", attended_until, id, string.format("%d", attended))
end

local entries = redis.call("XRANGE", log, first, "+", "COUNT", page)
local next_id = redis.call("GET", successor)
return { redis.call("GET", head), entries, elsewhere, table.concat(others, " "), next_id }
