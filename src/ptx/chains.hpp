// A form as PTX: chains of steps, each of which takes the result of one before it.
#pragma once

#include <string>

#include "ptx/form.hpp"

namespace warpgauge::ptx {

// Hands out the registers of one kernel, as data/timed-loop.ptx declares them.
struct Registers {
  std::string fresh(unsigned bits);
  unsigned count = 0;
};

struct ChainCode {
  std::string begin;  // loads the operands, and starts the chains
  std::string steps;  // leaves each chain in the register where it found it
  std::string end;    // adds the chains to %digest
};

enum class Chains {
  one,
  many,   // as many as keep a pipe full, and fit the registers of a full block
  rival,  // a few, whose values do not matter
};

ChainCode chain_code(const Form& form, Chains chains, unsigned steps, Registers& registers);

}  // namespace warpgauge::ptx
