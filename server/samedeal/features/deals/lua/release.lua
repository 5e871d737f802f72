-- Move a reserve's seeds to the stock until that holds `most`, and drop the rest.
local reserve, stock = KEYS[1], KEYS[2]
local room = tonumber(ARGV[1]) - redis.call("LLEN", stock)

for _ = 1, math.min(room, redis.call("LLEN", reserve)) do
  redis.call("LMOVE", reserve, stock, "LEFT", "RIGHT")
end
redis.call("DEL", reserve)
