/* Runs a script through the lexer, the compiler, the interpreter and the string library. */
#include "driver.h"

void *luaL_newstate(void);
void luaL_openlibs(void *);
int luaL_loadstring(void *, const char *);
int lua_pcallk(void *, int, int, int, intptr_t, void *);

static const char script[] =
    "local composite, primes = {}, 0\n"
    "for n = 2, 10000 do\n"
    "  if not composite[n] then primes = primes + 1 for m = n * n, 10000, n do composite[m] = true end end\n"
    "end\n"
    "print('primes', primes) --[==[ a long comment ]==]\n"
    "local words = {}\n"
    "for word in ('the quick (brown) fox\\x21 \\u{48}as 0x1p4 \\z  legs'):gmatch('%S+') do words[#words + 1] = word end\n"
    "table.sort(words, function(a, b) return #a < #b or #a == #b and a < b end)\n"
    "print(table.concat(words, ','):gsub('%b()', string.upper))\n"
    "print(('%5.2f %q %x'):format(math.pi, 'a\\nb', 255 ~ 15 << 2), string.unpack('<i2z', string.pack('<i2z', -2, 'z')))\n"
    "local squares = coroutine.wrap(function() for n = 1, 5 do coroutine.yield(n ^ 2 // 1) end end)\n"
    "print(squares(), squares(), setmetatable({}, {__index = function(_, key) return key .. '!' end}).hello)\n"
    "for n = 1, 20000 do local garbage = {tostring(n)} end collectgarbage()\n"
    "print(pcall(error, 'caught')) print(load('x = = 1')) print(load(string.dump(function() return 6 * 7 end))())\n";

int main(void) {
  void *state = luaL_newstate();
  luaL_openlibs(state);
  require(luaL_loadstring(state, script) == 0 && lua_pcallk(state, 0, 0, 0, 0, NULL) == 0, "run the script");
}
