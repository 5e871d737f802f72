-- Take one use of an invitation. Returns 0 if it is revoked, gone or used up.
local invitations, uses, revoked = unpack(KEYS)
local id, most = ARGV[1], tonumber(ARGV[2])

if
  redis.call("HEXISTS", invitations, id) == 0
  or redis.call("SISMEMBER", revoked, id) == 1
  or tonumber(redis.call("HGET", uses, id) or 0) >= most
then
  return 0
end
redis.call("HINCRBY", uses, id, 1)
return 1
