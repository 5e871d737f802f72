-- Forget a player's match, if it is still this one, and store what it did to their conduct.
-- So a match counts once. With a `since`, the time that they have waited starts afresh.
local tickets, matches, strikes, waits, apart = unpack(KEYS)
local player, race, since, now, clean_at, wait_until, rival, apart_until = unpack(ARGV)

-- A member of these sets lasts until its score, and a set as long as its last member.
local function keep(set, member, ends_at)
  if tonumber(ends_at) > tonumber(now) then
    redis.call("ZADD", set, ends_at, member)
    redis.call("ZREMRANGEBYSCORE", set, "-inf", now)
    redis.call("PEXPIRE", set, redis.call("ZRANGE", set, -1, -1, "WITHSCORES")[2] - now)
  else
    redis.call("ZREM", set, member)
  end
end

local match = redis.call("HGET", matches, player)
if not match or cjson.decode(match).race ~= race then
  return
end
redis.call("HDEL", matches, player)
local ticket = redis.call("HGET", tickets, player)
if ticket and since ~= "" then
  redis.call("HSET", tickets, player, (string.gsub(ticket, "^%d+", since)))
end

keep(strikes, player, clean_at)
keep(waits, player, wait_until)
if rival ~= "" then
  keep(apart, player .. " " .. rival, apart_until)
  keep(apart, rival .. " " .. player, apart_until)
end
