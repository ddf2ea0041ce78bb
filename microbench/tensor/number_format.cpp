#include "tensor/number_format.hpp"

#include <cmath>
#include <cstddef>

namespace warpgauge {

std::uint64_t NumberFormat::encode(double value) const {
  if (exponent_bits == 0) return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
  const unsigned mantissa_bits = bits - 1 - exponent_bits;
  int exponent = 0;
  const double fraction = std::frexp(std::abs(value), &exponent);  // from a half to one
  const int biased = exponent - 2 + (1 << (exponent_bits - 1));
  if (value == 0 || biased <= 0) return 0;
  const auto mantissa =
      static_cast<std::uint64_t>(std::ldexp((2 * fraction) - 1, static_cast<int>(mantissa_bits)));
  const std::uint64_t sign = value < 0 ? 1 : 0;
  return (((sign << exponent_bits) | static_cast<unsigned>(biased)) << mantissa_bits) | mantissa;
}

double NumberFormat::decode(std::uint64_t code) const {
  const auto extended = static_cast<std::int64_t>(code << (64 - bits)) >> (64 - bits);
  if (exponent_bits == 0) return static_cast<double>(extended);
  const unsigned mantissa_bits = bits - 1 - exponent_bits;
  const auto biased = static_cast<int>((code >> mantissa_bits) % (1U << exponent_bits));
  if (biased == 0) return 0;
  const std::uint64_t one = std::uint64_t{1} << mantissa_bits;
  const int exponent = biased + 1 - (1 << (exponent_bits - 1)) - static_cast<int>(mantissa_bits);
  return std::ldexp(static_cast<double>(one + (code % one)), exponent) * (extended < 0 ? -1 : 1);
}

std::vector<std::byte> NumberFormat::packed(const std::vector<double>& values) const {
  std::vector<std::byte> bytes(((values.size() * stored_bits()) + 7) / 8);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint64_t code = encode(values[i]);
    const std::size_t first = ((i - (i % packed_run)) * stored_bits()) + (i % packed_run * bits);
    for (unsigned bit = 0; bit < bits; ++bit)
      bytes[(first + bit) / 8] |= static_cast<std::byte>((code >> bit) & 1U) << ((first + bit) % 8);
  }
  return bytes;
}

}  // namespace warpgauge
