// A table is absent where it would be empty, and columns come and go between versions. The tables
// that hold the process's environment are never read.
#include "trace/nsys_sqlite.hpp"

#include <sqlite3.h>

#include <fstream>
#include <set>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "trace/trace_builder.hpp"

namespace warpgauge {
namespace {

struct SqlRow {
  sqlite3_stmt* statement;

  std::int64_t operator[](int column) const { return sqlite3_column_int64(statement, column); }
  [[nodiscard]] bool has(int column) const {
    return sqlite3_column_type(statement, column) != SQLITE_NULL;
  }
  [[nodiscard]] std::string_view text(int column) const {
    const unsigned char* letters = sqlite3_column_text(statement, column);
    return letters == nullptr ? "" : reinterpret_cast<const char*>(letters);
  }
};

class Database {
 public:
  explicit Database(const std::filesystem::path& path) {
    sqlite3* opened = nullptr;
    sqlite3_open_v2(absolute(path).c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                    nullptr);
    connection_.reset(opened);
    query("SELECT name FROM sqlite_master WHERE type = 'table'",
          [&](const SqlRow& row) { tables_.emplace(row.text(0)); });
  }

  [[nodiscard]] bool has(const std::string& table) const { return tables_.contains(table); }

  // A column with a '?' after it is null where the table lacks it.
  template <class Take>
  void each(const std::string& table, std::string_view columns, const Take& take,
            std::string_view condition = "1") {
    if (!has(table)) return;
    std::set<std::string, std::less<>> present;
    query(fmt::format("PRAGMA table_info({})", table),
          [&](const SqlRow& row) { present.emplace(row.text(1)); });
    const auto chosen = collect(split(columns, ' '), [&](std::string_view column) {
      const std::string_view name = column.substr(0, column.find('?'));
      if (present.contains(name)) return fmt::format("[{}]", name);
      if (name == column) refuse("its table {} lacks the column {}", table, name);
      return std::string("NULL");
    });
    query(fmt::format("SELECT {} FROM {} WHERE {}", joined(chosen, ", "), table, condition), take);
  }

 private:
  template <class Take>
  void query(const std::string& sql, const Take& take) {
    sqlite3_stmt* prepared = nullptr;
    int state = sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
    if (state == SQLITE_OK) {
      while ((state = sqlite3_step(prepared)) == SQLITE_ROW) take(SqlRow{prepared});
    }
    if (state != SQLITE_DONE)
      refuse("SQLite cannot read it ({}); export it again", sqlite3_errmsg(connection_.get()));
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
  std::set<std::string, std::less<>> tables_;
};

// By CUPTI's numbers, less one for kinds of memory.
Work copy_of(std::int64_t kind, std::int64_t source, std::int64_t destination) {
  const auto memory = [&](std::int64_t of_host) {
    if (kind > 10 || of_host == 4 || of_host == 6) return HostMemory::managed;
    if (of_host == 0) return HostMemory::pageable;
    return of_host == 1 ? HostMemory::pinned : HostMemory::unknown;
  };
  if (kind == 1 || kind == 3 || kind == 11) return {WorkKind::to_device, memory(source)};
  if (kind == 2 || kind == 4 || kind == 12) return {WorkKind::to_host, memory(destination)};
  return {kind == 10 || kind == 13 ? WorkKind::to_peer : WorkKind::on_device};
}

class ExportReader {
 public:
  explicit ExportReader(const std::filesystem::path& path) : database_(path) {}

  Trace read() {
    if (database_.has("StringTable"))
      refuse("this is nvprof's database; 'nvprof -i FILE --csv --print-gpu-trace' makes CSV of it");
    if (!database_.has("StringIds")) refuse("this SQLite file is no export of Nsight Systems");
    database_.each("StringIds", "id value",
                   [&](const SqlRow& row) { strings_[row[0]] = built_.name(row.text(1)); });
    database_.each("TARGET_INFO_GPU", "id name",
                   [&](const SqlRow& row) { built_.name_gpu(row[0], row.text(1)); });
    database_.each(
        "META_DATA_CAPTURE", "value",
        [&](const SqlRow& row) { built_.trace.traces_graph_nodes = row.text(0) != "Graph"; },
        "name LIKE '%CUDA_GRAPH_TRACE_OPTIONS:MODE'");
    read_activities();
    built_.end_activities();
    read_host();
    return built_.finish();
  }

 private:
  Index name_of(std::int64_t id) {
    const auto found = strings_.find(id);
    return found == strings_.end() ? built_.name("(unnamed)") : found->second;
  }

  // Times may count from 1970, which a double cannot hold to the nanosecond.
  double microseconds(std::int64_t ns) {
    if (!origin_) origin_ = ns;
    return between(*origin_, ns);
  }
  static double between(std::int64_t from, std::int64_t to) {
    return static_cast<double>(static_cast<long double>(to) - from) / 1000;
  }

  // A global id holds the thread in its low 24 bits.
  static std::int64_t process_of(std::int64_t global_id) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(global_id) >> 24U);
  }
  std::uint16_t thread_of(std::int64_t global_id) {
    return built_.thread(process_of(global_id), global_id);
  }

  // `work_of` finds its own columns from the seventh on.
  template <class WorkOf>
  void add_each(const std::string& kind, const std::string& columns, const WorkOf& work_of) {
    database_.each("CUPTI_ACTIVITY_KIND_" + kind,
                   "start end deviceId? globalPid? streamId? correlationId?" + columns,
                   [&](const SqlRow& row) {
                     Work work = work_of(row);
                     work.stream = built_.stream(row[2], process_of(row[3]), row[4]);
                     names_processes_ = names_processes_ || row.has(3);
                     built_.add_activity(work, microseconds(row[0]), between(row[0], row[1]),
                                         row[5]);
                   });
  }

  void read_activities() {
    const auto amount = [](const SqlRow& row, int column) {
      return std::max(0.0, static_cast<double>(row[column]));
    };
    add_each("KERNEL", " demangledName? shortName? gridX? gridY? gridZ?", [&](const SqlRow& row) {
      return Work{.name = name_of(row[row.has(6) ? 6 : 7]),
                  .blocks = amount(row, 8) * amount(row, 9) * amount(row, 10)};
    });
    add_each("MEMCPY", " bytes? copyKind srcKind? dstKind?", [&](const SqlRow& row) {
      Work copy = copy_of(row[7], row.has(8) ? row[8] : -1, row.has(9) ? row[9] : -1);
      copy.bytes = amount(row, 6);
      return copy;
    });
    add_each("MEMSET", " bytes?", [&](const SqlRow& row) {
      return Work{.kind = WorkKind::memset, .bytes = amount(row, 6)};
    });
    add_each("GRAPH_TRACE", "", [&](const SqlRow&) {
      built_.trace.traces_graph_nodes = false;
      return Work{WorkKind::graph};
    });
  }

  void read_host() {
    // Calls' names end in the version that brought them.
    std::unordered_map<std::int64_t, Index> calls;
    const auto call_named = [&](std::int64_t id) {
      const auto [known, is_new] = calls.try_emplace(id);
      if (is_new) {
        const std::string_view name = built_.trace.names[name_of(id)];
        known->second = built_.name(name.substr(0, name.find("_v")));
      }
      return known->second;
    };
    const auto thread = [&](std::int64_t id) {
      return names_processes_ ? thread_of(id) : built_.thread(0, id);
    };
    database_.each("CUPTI_ACTIVITY_KIND_RUNTIME", "start end nameId globalTid? correlationId?",
                   [&](const SqlRow& row) {
                     built_.add_call(
                         {microseconds(row[0]), static_cast<float>(between(row[0], row[1])),
                          call_named(row[2]), thread(row[3])},
                         row[4]);
                   });
    // Marks, and names of threads and domains, have no end.
    database_.each(
        "NVTX_EVENTS", "start end text? textId? globalTid?",
        [&](const SqlRow& row) {
          built_.add_range(microseconds(row[0]), microseconds(row[1]),
                           row.has(3) ? built_.trace.names[name_of(row[3])] : row.text(2),
                           thread(row[4]));
        },
        "[end] IS NOT NULL");
  }

  Database database_;
  TraceBuilder built_;
  std::unordered_map<std::int64_t, Index> strings_;
  std::optional<std::int64_t> origin_;
  bool names_processes_ = false;
};

}  // namespace

Trace read_nsys_sqlite(ByteStream& file) {
  if (file.is_plain_file()) return ExportReader(file.path()).read();
  // SQLite must seek.
  const ScratchFolder scratch;
  const auto path = scratch.path() / "export.sqlite";
  std::ofstream copy(path, std::ios::binary);
  for (auto piece = file.unread(); copy && !piece.empty(); piece = file.unread()) {
    copy << piece;
    file.skip(piece.size());
  }
  if (!copy.flush()) refuse("cannot unpack it to {}: {}", path.string(), system_message());
  return ExportReader(path).read();
}

}  // namespace warpgauge
