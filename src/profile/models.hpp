// The tables of a profile's models, by the objects that the topics declare.
#pragma once

#include "profile/profile.hpp"

namespace warpgauge {

// Where the table's path leads, made if need be.
Json& place_of(const Table& table, Json& models);

// As the profile has them, whatever that is; null where it lacks the table.
const Json& stored_rows(const Profile& profile, const Table& table);

// The rows that have each of `wanted`; none where the profile lacks the table.
std::vector<Fields> read_rows(const Profile& profile, const Table& table,
                              const Fields& wanted = {});

// Those of them that have both numbers, in order of x.
using Points = std::vector<std::pair<double, double>>;
Points read_curve(const Profile& profile, const CurveTable& curve, const Fields& wanted = {});

// A curve, read between its points and held level beyond its ends.
double between(const std::map<double, double>& points, double x);

}  // namespace warpgauge
