#!lua flags=allow-oom
-- Note the archive's label, unless another node has. A full Redis must be able to begin an archive.
return redis.call("SET", KEYS[1], ARGV[1], "NX")
