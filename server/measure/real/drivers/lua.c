/* Runs a script that calls functions, sorts, builds strings and matches patterns. */
#include "driver.h"
#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"

static const char script[] =
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
    "local counts, words = {}, {}\n"
    "for word in text:gmatch('%a+') do\n"
    "  if not counts[word] then words[#words + 1] = word end\n"
    "  counts[word] = (counts[word] or 0) + 1\n"
    "end\n"
    "table.sort(words, function(a, b) return counts[a] > counts[b] or (counts[a] == counts[b] and a < b) end)\n"
    "local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end\n"
    "local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end\n"
    "local doubled = text:gsub('%d+', function(digits) return string.format('%x', 2 * tonumber(digits)) end)\n"
    "print(fib(27), #words, table.concat(words, ' ', 1, 5), size(tree(15)), #doubled)\n";

int main(void) {
    enum { SIZE = 1 << 20 };
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    lua_pushlstring(state, (const char *)make_text(SIZE), SIZE);
    lua_setglobal(state, "text");
    CHECK(luaL_dostring(state, script) == LUA_OK);
    lua_close(state);
    return 0;
}
