#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace warpgauge {

inline constexpr std::size_t kKiB = std::size_t{1} << 10U;
inline constexpr std::size_t kMiB = std::size_t{1} << 20U;
inline constexpr std::size_t kGiB = std::size_t{1} << 30U;

inline constexpr double kMinute = 60, kHour = 3600, kDay = 24 * kHour, kWeek = 7 * kDay;

struct Amount {
  double value = 0;
  std::string unit;  // whatever follows the number, without blanks around it
};

// "1.5 GB" in its two parts. Nothing unless the text begins with a number.
std::optional<Amount> parse_amount(std::string_view text);

// Bytes in a unit such as "KiB" or "mb", or 0 for any other word. A bare K, M, G or T is binary.
double bytes_per_unit(std::string_view unit);

// Seconds in "ns", "usecond", "ms" and the like, or 0 for any other word.
double seconds_per_unit(std::string_view unit);

// "1GiB", "1.5 GB" or "4096". Throws InputError.
std::size_t parse_size(std::string_view text);

// "90 s", "2m", "1h30m" or "8 days", in seconds. Nothing unless each number has a unit of time.
std::optional<double> parse_duration(std::string_view text);

// In the largest unit that it has two of: "90 s", "36 hours", "389 days".
std::string format_duration(double seconds);

// Three or four significant digits, in us, ms or s.
std::string format_microseconds(double us);

// With no exponent for a large one: "4.03", "283", "32913".
std::string three_digits(double value);

// Three significant digits in a binary unit: "24.8 MiB".
std::string format_bytes(double bytes);

// About four significant digits, with sizes in binary units: "4594 GB/s", "24.8 MiB".
std::string format_quantity(double value, std::string_view unit);

}  // namespace warpgauge
