#!lua flags=allow-oom
-- Store a signing key if there is none yet or, with `replaces`, over the present one.
-- Returns the secret key that is now in use. A full Redis allows it, as reading a record needs one.
local secret, public_keys = unpack(KEYS)
local new_secret, new_public_key, replaces = ARGV[1], ARGV[2], ARGV[3] == "1"

if replaces or redis.call("EXISTS", secret) == 0 then
  redis.call("LPUSH", public_keys, new_public_key)
  redis.call("SET", secret, new_secret)
end
return redis.call("GET", secret)
