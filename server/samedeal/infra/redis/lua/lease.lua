-- Extend a lease by `ms`, or with 0 give it up. Returns 0 if it is not this holder's any more.
local lease = KEYS[1]
local holder, ms = unpack(ARGV)

if redis.call("GET", lease) ~= holder then
  return 0
end
return redis.call("PEXPIRE", lease, ms)
