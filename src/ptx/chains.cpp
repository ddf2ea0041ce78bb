#include "ptx/chains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <utility>

#include "ptx/kernels.hpp"

namespace warpgauge::ptx {
namespace {

struct Held {
  std::string name;
  unsigned bits;
};

// The form's variables, by name.
using State = std::map<std::string, Held>;

class ChainWriter {
 public:
  ChainWriter(const Form& form, Registers& registers) : form_(form), registers_(registers) {}

  std::string take() { return std::exchange(code_, {}); }

  // Chains start from values that ptxas takes to differ, by lane and from one another. So do the
  // operands of mma, which it would otherwise copy into registers again for each step.
  State load(bool carried, unsigned chain, bool from_arguments) {
    State state;
    for (std::size_t i = 0; i < form_.variables.size(); ++i) {
      const Variable& variable = form_.variables[i];
      if (variable.is_carried != carried) continue;
      Held value = fresh(64);
      add("ld.param.u64 {}, [given + {}]", value.name,
          offsetof(LoopArguments, values) + (from_arguments ? 8 * i : 0));
      if (carried || form_.name.starts_with("mma"))
        add("mad.wide.u32 {0}, %zero, {1}, {0}", value.name, 0x10001 * ((2 * chain) + 3));
      state[variable.name] = narrowed(value, variable.bits, 0);
    }
    return state;
  }

  // Returns the carried variables after it.
  State step(const State& operands, const State& before, const Held& earlier) {
    State known = operands;
    known.insert(before.begin(), before.end());
    known[std::string(kEarlier)] = earlier;
    for (const Statement& statement : form_.statements) write(statement, earlier, known);
    std::erase_if(known, [&](const auto& entry) { return !before.contains(entry.first); });
    return known;
  }

  void copy(const State& to, const State& from) {
    for (const auto& [name, held] : to)
      add("mov.b{} {}, {}", held.bits, held.name, from.at(name).name);
  }

  void digest(const State& state) {
    for (const auto& [name, held] : state) {
      add("cvt.u64.u{} %wide, {}", held.bits, held.name);
      add("add.u64 %digest, %digest, %wide");
    }
  }

 private:
  template <class... Args>
  void add(fmt::format_string<Args...> statement, Args&&... args) {
    code_ += "  " + fmt::format(statement, std::forward<Args>(args)...) + ";\n";
  }

  Held fresh(unsigned bits) { return {registers_.fresh(bits), bits}; }

  void write(const Statement& statement, const Held& earlier, State& known) {
    std::string text = (statement.guard.empty() ? "" : "@%always ") + statement.opcode;
    State results;
    std::map<std::string, unsigned> reads;
    for (const Token& token : statement.operands) {
      if (token.bits == 0) {
        text += token.text;
      } else if (token.is_written) {
        text += (results[token.text] = fresh(token.bits)).name;
        if (const auto old = known.find(token.text);
            !statement.guard.empty() && old != known.end() && old->second.bits == token.bits)
          add("mov.b{} {}, {}", token.bits, results[token.text].name, old->second.name);
      } else if (const Held& held = known.at(token.text); held.bits >= token.bits) {
        text += narrowed(held, token.bits, reads[token.text]++ % 2).name;
      } else {
        // A conversion's time does not depend on its bits, and a blank half costs no move.
        const bool is_blank = statement.opcode.starts_with("cvt") || earlier.bits != held.bits;
        text += widened(held, token.bits, is_blank ? fresh(held.bits) : earlier).name;
      }
    }
    add("{}", text);
    for (const auto& [name, held] : results) known[name] = held;
  }

  // A second read takes the other half, so that ptxas must compute both.
  Held narrowed(Held held, unsigned bits, unsigned half) {
    while (held.bits > std::max(bits, 16U)) {
      const std::array halves{fresh(held.bits / 2), fresh(held.bits / 2)};
      add("mov.b{} {{{}, {}}}, {}", held.bits, halves[0].name, halves[1].name, held.name);
      held = halves.at(half);
    }
    if (bits > 1 || held.bits == 1) return held;
    const Held predicate = fresh(1);
    add("setp.ne.b16 {}, {}, 0", predicate.name, held.name);
    return predicate;
  }

  // A predicate stays one, and the assembler then names the mismatch.
  Held widened(Held held, unsigned bits, Held upper) {
    for (; held.bits > 1 && held.bits < bits; upper = fresh(held.bits)) {
      const Held whole = fresh(2 * held.bits);
      add("mov.b{} {}, {{{}, {}}}", whole.bits, whole.name, held.name, upper.name);
      held = whole;
    }
    return held;
  }

  const Form& form_;
  Registers& registers_;
  std::string code_;
};

// How many results are kept, which is the number of chains where there are many.
unsigned ring_size(const Form& form, Chains chains) {
  unsigned words = 0;
  for (const Variable& variable : form.variables)
    words += variable.is_carried ? (variable.bits + 31) / 32 : 0;
  return chains == Chains::rival ? 4 : std::bit_floor(std::clamp(16 / std::max(words, 1U), 1U, 8U));
}

}  // namespace

std::string Registers::fresh(unsigned bits) {
  if (bits == 1) return fmt::format("%p{}", count++);
  if (bits <= 16) return fmt::format("%h{}", count++);
  return fmt::format("%{}{}", bits == 32 ? 'r' : 'd', count++);
}

ChainCode chain_code(const Form& form, Chains chains, unsigned steps, Registers& registers) {
  ChainWriter writer(form, registers);
  const bool is_own = chains != Chains::rival;
  const State operands = writer.load(false, 0, is_own);
  std::deque<State> ring;  // the oldest first
  for (unsigned chain = 0; chain < ring_size(form, chains); ++chain)
    ring.push_back(writer.load(true, chain, is_own));
  ChainCode code{writer.take(), "", ""};

  const std::deque<State> homes = ring;
  for (unsigned step = 0; step < steps; ++step) {
    // An odd distance between the two inputs lets them lie in different banks of registers.
    const State& other = chains == Chains::one ? ring.front() : ring[1 % ring.size()];
    const Held earlier = other.empty() ? Held{"%zero", 32} : other.begin()->second;
    ring.push_back(
        writer.step(operands, chains == Chains::one ? ring.back() : ring.front(), earlier));
    ring.pop_front();
  }
  for (std::size_t i = 0; i < ring.size(); ++i) writer.copy(homes[i], ring[i]);
  code.steps = writer.take();
  // Any result that is kept needlessly would cost a lone chain a move.
  const bool needs_all = chains != Chains::one || form.text.find(kEarlier) != std::string::npos;
  for (std::size_t i = needs_all ? 0 : homes.size() - 1; i < homes.size(); ++i)
    writer.digest(homes[i]);
  code.end = writer.take();
  return code;
}

}  // namespace warpgauge::ptx
