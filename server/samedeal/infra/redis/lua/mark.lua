#!lua flags=allow-oom
-- Send the replicas a write that changes nothing, even if Redis is full. It skips the primary's disk.
redis.set_repl(redis.REPL_REPLICA)
redis.call("SET", KEYS[1], 1)
return redis.call("DEL", KEYS[1])
