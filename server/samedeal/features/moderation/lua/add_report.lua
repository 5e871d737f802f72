-- Add a complaint to a report, which is made if it is new. Returns a refusal and a wait, or nothing.
local reports, by_time, rate = unpack(KEYS)
local id, subject, reporter, complaint, now = unpack(ARGV)
local most, most_complaints, an_hour = tonumber(ARGV[6]), tonumber(ARGV[7]), tonumber(ARGV[8])

local stored = redis.call("HGET", reports, id)
local report = stored and cjson.decode(stored) or { subject = cjson.decode(subject), complaints = {} }
if report.complaints[reporter] then
  return nil
end
if not stored and redis.call("HLEN", reports) >= most then
  return { "full", 0 }
end
if an_hour > 0 then
  if tonumber(redis.call("GET", rate) or 0) >= an_hour then
    return { "rate", redis.call("PTTL", rate) }
  end
  redis.call("INCR", rate)
  redis.call("EXPIRE", rate, 3600, "NX")
end

local count = 0
for _ in pairs(report.complaints) do
  count = count + 1
end
if count < most_complaints then
  report.complaints[reporter] = cjson.decode(complaint)
  redis.call("HSET", reports, id, cjson.encode(report))
  redis.call("ZADD", by_time, now, id)
end
