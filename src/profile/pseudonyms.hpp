#pragma once

#include <map>
#include <string>

#include "base/json.hpp"

namespace warpgauge {

// The identifiers in one GPU's header or profile, and what stands in for each. A pseudonym depends
// on nothing else, so files that are redacted apart still agree.
class Pseudonyms {
 public:
  // A host's name is easy to guess, so its pseudonym is keyed by `host_key`, which is not.
  Pseudonyms(const Json& header, const std::string& host_key);

  // The lowest UUID that the header names: the same for each GPU of a run.
  static std::string host_key_of(const Json& header);

  void apply(Json& document) const { apply(document, false); }

  // With the host's name replaced wherever it stands as a word.
  [[nodiscard]] std::string in_prose(const std::string& text) const;

 private:
  void apply(Json& value, bool is_prose) const;
  [[nodiscard]] std::string without_ids(std::string text) const;

  std::map<std::string, std::string> ids_;
  std::string host_;
  std::string host_pseudonym_;
};

}  // namespace warpgauge
