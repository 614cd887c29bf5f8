-- For wrk: posts $BODY, counts replies that lack $EXPECTED, and prints the totals as JSON.
wrk.method = "POST"
wrk.body = os.getenv("BODY")

local expected = os.getenv("EXPECTED")
local threads = {}
wrong = 0

function setup(thread)
    table.insert(threads, thread)
end

function response(status, _, body)
    if status ~= 200 or not string.find(body, expected, 1, true) then
        wrong = wrong + 1
    end
end

function done(summary, latency)
    local errors = summary.errors
    local failed = errors.connect + errors.read + errors.write + errors.timeout
    for _, thread in ipairs(threads) do
        failed = failed + thread:get("wrong")
    end
    print(string.format('{"requests": %d, "duration_us": %d, "median_us": %d, "failed": %d}',
        summary.requests, summary.duration, latency:percentile(50), failed))
end
