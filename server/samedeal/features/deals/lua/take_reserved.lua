-- Take a seed from a reserve, or else from the stock if that leaves it at least `kept`.
local reserve, stock = KEYS[1], KEYS[2]
local kept = tonumber(ARGV[1])

return redis.call("LPOP", reserve) or (redis.call("LLEN", stock) > kept and redis.call("LPOP", stock))
