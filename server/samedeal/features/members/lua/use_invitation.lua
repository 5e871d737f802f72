-- Take one use of an invitation, and note who came by it.
-- Returns 0 if it is revoked, gone or used up.
local invitations, uses, revoked, invited = unpack(KEYS)
local id, most, player, admission = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]

if
  redis.call("HEXISTS", invitations, id) == 0
  or redis.call("SISMEMBER", revoked, id) == 1
  or tonumber(redis.call("HGET", uses, id) or 0) >= most
then
  return 0
end
redis.call("HINCRBY", uses, id, 1)
redis.call("HSET", invited, player, admission)
return 1
