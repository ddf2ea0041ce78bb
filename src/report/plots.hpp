// The report's plots, from the models of one or more profiles.
#pragma once

#include <functional>

#include "check/verdict.hpp"
#include "profile/models.hpp"
#include "report/bars.hpp"
#include "report/chart.hpp"

namespace warpgauge {

struct Plot {
  std::string id;
  std::string title;
  std::string caption;
  std::optional<std::string> svg;
  std::string why_empty{};
};

// A sentence with a {} for each figure. It is left out where one of them has no value.
struct Fact {
  const char* words;
  std::vector<const FigureInfo*> figures;
};

struct About {
  std::string id;
  std::string title;
  std::vector<Fact> facts;  // the first figure's reason explains a plot that is empty
  std::string meaning;      // for a kernel
};

// Which points of a curve carry their values.
enum class Keyed { none, first, last, ends, peak };

struct NamedCurve {
  const char* name;
  CurveTable table;
  Fields rows{};
  Keyed keyed = Keyed::none;
  std::vector<const FigureInfo*> knees{};  // places along x, which carry theirs too
};

// Makes each plot for all the profiles at once.
class Plotter {
 public:
  explicit Plotter(const std::vector<Profile>& all);

  template <class Drawn>
  using Draw = std::function<void(const Profile&, std::size_t gpu, Drawn&)>;

  void chart(const About& about, Chart chart, const Draw<Chart>& draw);
  void curves(const About& about, const Axis& x, const Axis& y,
              const std::vector<NamedCurve>& kinds);
  void bars(const About& about, BarChart chart, const Draw<BarChart>& draw);
  // With the facts of `whose` alone, if it is given.
  void add(const About& about, std::optional<std::string> svg, const Profile* whose = nullptr);

  const std::vector<Profile>& profiles;
  const std::vector<std::string> labels;
  std::vector<Plot> plots;
};

// Writes values beside points of the chart's last trace.
void label_last_trace(Chart& chart, Keyed keyed);

// `verdicts` has one for each profile.
void plot_overview(Plotter& plotter, const std::vector<Subject>& verdicts);
void plot_memory(Plotter& plotter);
void plot_caches(Plotter& plotter);
void plot_sms(Plotter& plotter);
void plot_links(Plotter& plotter);
void plot_power(Plotter& plotter);
void plot_sm_maps(Plotter& plotter);
void plot_peer_matrices(Plotter& plotter, const std::vector<Profile>& peers);

}  // namespace warpgauge
