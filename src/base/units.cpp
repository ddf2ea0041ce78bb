#include "base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::optional<Amount> parse_amount(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{}) return std::nullopt;
  return Amount{value, std::string(trim({end, text.end()}))};
}

double bytes_per_unit(std::string_view unit) {
  const std::string name = lowercase(unit);
  if (name == "b" || name == "byte" || name == "bytes") return 1;
  const auto prefix = name.empty() ? std::string::npos : std::string_view("kmgt").find(name[0]);
  if (prefix == std::string::npos) return 0;
  const std::string rest = name.substr(1);
  const auto power = static_cast<double>(prefix + 1);
  if (rest.empty() || rest == "ib") return std::pow(1024, power);
  return rest == "b" ? std::pow(1000, power) : 0;
}

double seconds_per_unit(std::string_view unit) {
  for (const std::string_view rest : {"econds", "econd", "ec"}) {
    if (unit.ends_with(rest)) unit.remove_suffix(rest.size());
  }
  if (unit == "ns") return 1e-9;
  if (unit == "us" || unit == "µs" || unit == "μs") return 1e-6;
  if (unit == "ms") return 1e-3;
  return unit == "s" ? 1 : 0;
}

std::size_t parse_size(std::string_view text) {
  text = trim(text);
  const auto [count, unit] = parse_amount(text).value_or(Amount{});
  const double bytes = count * (unit.empty() ? 1 : bytes_per_unit(unit));
  if (!std::isfinite(bytes) || bytes < 1 || bytes > 1e18)
    refuse("'{}' is not a size; write it like 512MiB or 2GiB", text);
  return static_cast<std::size_t>(bytes);
}

std::optional<double> parse_duration(std::string_view text) {
  static const std::map<std::string, double> units{{"s", 1},
                                                   {"sec", 1},
                                                   {"secs", 1},
                                                   {"second", 1},
                                                   {"seconds", 1},
                                                   {"m", kMinute},
                                                   {"min", kMinute},
                                                   {"mins", kMinute},
                                                   {"minute", kMinute},
                                                   {"minutes", kMinute},
                                                   {"h", kHour},
                                                   {"hr", kHour},
                                                   {"hour", kHour},
                                                   {"hours", kHour},
                                                   {"d", kDay},
                                                   {"day", kDay},
                                                   {"days", kDay},
                                                   {"w", kWeek},
                                                   {"week", kWeek},
                                                   {"weeks", kWeek}};
  double seconds = 0;
  for (std::string rest = lowercase(trim(text)); !rest.empty();) {
    const auto [count, tail] = parse_amount(rest).value_or(Amount{});
    const std::size_t next = std::min(tail.find_first_of("0123456789"), tail.size());
    const auto unit = units.find(std::string(trim(tail.substr(0, next))));
    if (unit == units.end() || count < 0) return std::nullopt;
    seconds += count * unit->second;
    rest = tail.substr(next);
  }
  return std::isfinite(seconds) && seconds > 0 ? std::optional(seconds) : std::nullopt;
}

std::string format_duration(double seconds) {
  for (const auto& [unit, name] :
       {std::pair{kDay, "days"}, {kHour, "hours"}, {kMinute, "minutes"}}) {
    if (seconds >= 2 * unit) return fmt::format("{:.0f} {}", seconds / unit, name);
  }
  return fmt::format("{:.0f} s", seconds);
}

std::string format_microseconds(double us) {
  if (us >= 1e7) return format_quantity(us / 1e6, "s");
  return us >= 1e4 ? format_quantity(us / 1e3, "ms") : format_quantity(us, "us");
}

std::string three_digits(double value) {
  return std::abs(value) >= 100 && std::abs(value) < 1e9 ? fmt::format("{:.0f}", value)
                                                         : fmt::format("{:.3g}", value);
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return bytes >= 999.5 ? fmt::format("{:.0f} {}", bytes, kUnits[unit])
                        : fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

std::string format_quantity(double value, std::string_view unit) {
  if (unit == "bytes") return format_bytes(value);
  const std::string number =
      std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  return unit == "count" || unit == "ratio" ? number : fmt::format("{} {}", number, unit);
}

}  // namespace warpgauge
