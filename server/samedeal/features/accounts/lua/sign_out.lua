-- Forget some of a player's tokens. A device link goes too, since one of them may have made it.
local tokens, own_tokens, devices, link = unpack(KEYS)
local device_id_length = tonumber(ARGV[1])

for at = 2, #ARGV do
  redis.call("HDEL", tokens, ARGV[at])
  redis.call("SREM", own_tokens, ARGV[at])
  redis.call("HDEL", devices, string.sub(ARGV[at], 1, device_id_length))
end
redis.call("DEL", link)
