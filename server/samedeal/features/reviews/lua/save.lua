-- Store the review of a seat's run, unless it has one. A race's reviews expire together.
local reviews = KEYS[1]
local seat, review, kept_ms = unpack(ARGV)

redis.call("HSETNX", reviews, seat, review)
redis.call("PEXPIRE", reviews, kept_ms)
