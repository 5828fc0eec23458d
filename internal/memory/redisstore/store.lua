-- One operation on celgate's marks. ARGV is the operation, a transaction's token, the lease
-- in milliseconds, the event's time in milliseconds, and then the operation's own arguments.
--
-- A scope has these keys:
--   queue  a list of tokens; the first has the scope
--   marks  a sorted set of marks, scored by expiry
--   index  a sorted set, in byte order, of "key NAME KEY MARK" and "call NAME CALL MARK"
--   sums   a hash from "NAME" and "NAME KEY" to the sum of the amounts, expired ones included
-- A mark is "NAME KEY CALL AMOUNT EXPIRY SERIAL". Words are parted by tabs.
--
-- Amounts stay text, since Lua's numbers are not exact past 53 bits.

local operation, token, lease, now = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local prefix = KEYS[1]

local taken = 4
local function take()
  taken = taken + 1
  return ARGV[taken]
end

local function takeList()
  local list = {}
  for i = 1, tonumber(take()) do list[i] = take() end
  return list
end

local function words(...) return table.concat({...}, '\t') end
local function keyOf(kind, owner) return prefix .. kind .. ':' .. owner end
local function sumOf(name, key) return key == '' and name or words(name, key) end
local function parse(mark) return string.match(mark, '^(.-)\t(.-)\t(.-)\t(.-)\t(.-)\t') end

-- Locking. A transaction joins all its queues in one step, so any two are in the same order
-- everywhere, and cannot deadlock. One whose lease has run out is dropped by those behind it.

local function leave(scope)
  local queue = keyOf('queue', scope)
  redis.call('LREM', queue, 0, token)
  local first = redis.call('LINDEX', queue, 0)
  if first then
    redis.call('RPUSH', keyOf('wake', first), 1)
    redis.call('PEXPIRE', keyOf('wake', first), lease)
  end
end

local function lock()
  local scopes, granted = takeList(), 1
  local queued = redis.call('EXISTS', keyOf('lease', token)) == 1
  redis.call('SET', keyOf('lease', token), 1, 'PX', lease)
  redis.call('DEL', keyOf('wake', token))
  for _, scope in ipairs(scopes) do
    local queue = keyOf('queue', scope)
    if not queued or not redis.call('LPOS', queue, token) then
      redis.call('LREM', queue, 0, token)
      redis.call('RPUSH', queue, token)
    end
    redis.call('PEXPIRE', queue, 10 * lease)
    while redis.call('EXISTS', keyOf('lease', redis.call('LINDEX', queue, 0))) == 0 do
      redis.call('LPOP', queue)
    end
    if redis.call('LINDEX', queue, 0) ~= token then granted = 0 end
  end
  return granted
end

local function unlock(scopes)
  for _, scope in ipairs(scopes or takeList()) do leave(scope) end
  return redis.call('DEL', keyOf('lease', token), keyOf('wake', token))
end

local function holds(scope) return redis.call('LINDEX', keyOf('queue', scope), 0) == token end

-- Marks.

local function indexed(scope, ...)
  local start, marks = words(...) .. '\t', {}
  for i, entry in ipairs(redis.call('ZRANGEBYLEX', keyOf('index', scope), '[' .. start, '(' .. start .. '\255')) do
    marks[i] = string.match(entry, '^.-\t.-\t.-\t(.*)')
  end
  return marks
end

local function expired(scope) return redis.call('ZRANGEBYSCORE', keyOf('marks', scope), '-inf', now) end

local function increase(scope, name, key, amount)
  for _, sum in ipairs({name, key ~= '' and sumOf(name, key) or nil}) do
    if redis.call('HINCRBY', keyOf('sums', scope), sum, amount) == 0 then
      redis.call('HDEL', keyOf('sums', scope), sum)
    end
  end
end

local function remove(scope, marks)
  for _, mark in ipairs(marks) do
    local name, key, call, amount = parse(mark)
    redis.call('ZREM', keyOf('marks', scope), mark)
    redis.call('ZREM', keyOf('index', scope), words('key', name, key, mark), words('call', name, call, mark))
    increase(scope, name, key, '-' .. amount)
  end
end

local function erase(scope, name, key, call)
  if call ~= '' then return remove(scope, indexed(scope, 'call', name, call)) end
  if key ~= '' then return remove(scope, indexed(scope, 'key', name, key)) end
  remove(scope, indexed(scope, 'key', name))
end

local function add(scope, mark, retention)
  local name, key, call, amount, expiry = parse(mark)
  remove(scope, expired(scope))
  redis.call('ZADD', keyOf('marks', scope), expiry, mark)
  redis.call('ZADD', keyOf('index', scope), 0, words('key', name, key, mark))
  if call ~= '' then redis.call('ZADD', keyOf('index', scope), 0, words('call', name, call, mark)) end
  increase(scope, name, key, amount)
  for _, kind in ipairs({'marks', 'index', 'sums'}) do
    if redis.call('PTTL', keyOf(kind, scope)) < tonumber(retention) then
      redis.call('PEXPIRE', keyOf(kind, scope), retention)
    end
  end
end

-- count returns a sum, and then the amounts to take from it.
local function count()
  local scope, name, key, call = take(), take(), take(), take()
  local amounts = {redis.call('HGET', keyOf('sums', scope), sumOf(name, key))}
  if not amounts[1] then return {'0'} end
  local function leaveOut(marks, ifExpired)
    for _, mark in ipairs(marks) do
      local itsName, itsKey, _, amount, expiry = parse(mark)
      if itsName == name and (key == '' or itsKey == key) and (tonumber(expiry) <= tonumber(now)) == ifExpired then
        amounts[#amounts + 1] = amount
      end
    end
  end
  leaveOut(expired(scope), true)
  if call ~= '' then leaveOut(indexed(scope, 'call', name, call), false) end
  return amounts
end

local function size() return redis.call('ZCOUNT', keyOf('marks', take()), '(' .. now, '+inf') end

-- commit returns 0, and changes nothing, if the transaction has been dropped from a queue.
local function commit()
  local scopes = takeList()
  for _, scope in ipairs(scopes) do
    if not holds(scope) then return 0 end
  end
  for _ = 1, tonumber(take()) do erase(take(), take(), take(), take()) end
  for _ = 1, tonumber(take()) do add(take(), take(), take()) end
  unlock(scopes)
  return 1
end

redis.call('PEXPIRE', keyOf('lease', token), lease)
return ({lock = lock, unlock = unlock, count = count, size = size, commit = commit})[operation]()
