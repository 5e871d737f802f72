-- The names of the players in ARGV. Its first item stands in for the name of a banned one.
local names, bans = unpack(KEYS)

local found = {}
for at = 2, #ARGV do
  local banned = redis.call("SISMEMBER", bans, ARGV[at]) == 1
  found[at - 1] = banned and ARGV[1] or redis.call("HGET", names, ARGV[at])
end
return found
