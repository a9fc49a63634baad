// Pulls in a good part of the standard library, whose regular expressions are state machines.
#include <iostream>
#include <map>
#include <regex>

int main() {
  std::map<std::string, int> counts;
  const std::regex word("[a-z]+");
  for (std::string line; std::getline(std::cin, line);) {
    for (std::sregex_iterator match(line.begin(), line.end(), word), end; match != end; ++match) counts[match->str()]++;
  }
  for (const auto &[name, count] : counts) std::cout << name << ' ' << count << '\n';
}
