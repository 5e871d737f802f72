-- Forget a player's name and every way to be that player. Returns 0 if the player stays.
-- With `unused_since`, only a guest goes who has not been back since then, and has nothing to keep.
local names, tokens, own_tokens, link, devices, guests = unpack(KEYS)
local recovery_codes, recovery_owners, invited, bots, bans, moderators, name_locks = unpack(KEYS, 7)
local player, device_id_length, unused_since = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

local recovery = redis.call("HGET", recovery_codes, player)
if unused_since then
  local used = redis.call("ZSCORE", guests, player)
  if not used or tonumber(used) > unused_since then
    return 0
  end
  local kept = recovery or redis.call("EXISTS", link) == 1
  for _, set in ipairs({ bans, moderators, name_locks }) do
    kept = kept or redis.call("SISMEMBER", set, player) == 1
  end
  if kept then
    redis.call("ZREM", guests, player)
    return 0
  end
end

for _, token_hash in ipairs(redis.call("SMEMBERS", own_tokens)) do
  redis.call("HDEL", tokens, token_hash)
  redis.call("HDEL", devices, string.sub(token_hash, 1, device_id_length))
end
redis.call("DEL", own_tokens, link)
if recovery then
  redis.call("HDEL", recovery_owners, string.match(recovery, "^%x+"))
end
for _, hash in ipairs({ names, recovery_codes, invited }) do
  redis.call("HDEL", hash, player)
end
for _, set in ipairs({ bots, bans, moderators, name_locks }) do
  redis.call("SREM", set, player)
end
redis.call("ZREM", guests, player)
return 1
