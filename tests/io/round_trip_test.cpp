#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/files.hpp>

#include "random_data.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

namespace sluice::testing {
namespace {

namespace fs = std::filesystem;

constexpr std::array encodings{Encoding::compressed, Encoding::binary, Encoding::ascii};

std::string bits_of(const AnyArray& array) {
  const auto bytes = array.bytes().host();
  return std::string(name_of(array.type())) +
         std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

/// By name, since VTKHDF keeps no order.
std::map<std::string, std::vector<std::string>> content_of(const Fields& fields) {
  std::map<std::string, std::vector<std::string>> content;
  for (const Field& field : fields) {
    auto& words = content[field.name] = field.component_names;
    words.push_back(std::to_string(field.components));
    if (!field.holds_strings()) words.push_back(bits_of(field.values));
    for (Id index = 0; field.holds_strings() && index < field.values.size(); ++index) {
      words.push_back(field.strings->at(IdView(field.values)[index]));
    }
  }
  return content;
}

void expect_same(const Dataset& found, const Dataset& written) {
  ASSERT_EQ(found.geometry.index(), written.geometry.index());
  if (const auto* image = std::get_if<Image>(&written.geometry)) {
    const auto& other = std::get<Image>(found.geometry);
    EXPECT_EQ(std::tie(other.origin, other.spacing, other.direction),
              std::tie(image->origin, image->spacing, image->direction));
  }
  if (const Extent* extent = extent_of(written.geometry)) {
    EXPECT_TRUE(*extent_of(found.geometry) == *extent);
  } else {
    EXPECT_EQ(cells_of(found), cells_of(written));
    EXPECT_EQ(std::get<Mesh>(found.geometry).is_surface,
              std::get<Mesh>(written.geometry).is_surface);
  }
  EXPECT_EQ(bits_of(explicit_points(found.geometry)), bits_of(explicit_points(written.geometry)));
  EXPECT_EQ(content_of(found.point_fields), content_of(written.point_fields));
  EXPECT_EQ(content_of(found.cell_fields), content_of(written.cell_fields));
  EXPECT_EQ(content_of(found.global_fields), content_of(written.global_fields));
}

std::vector<double> corners_of(const Dataset& mesh) {
  const std::vector<double> points = points_of(mesh);
  std::vector<double> corners;
  for (const Cell& cell : cells_of(mesh)) {
    for (const Id id : cell.points)
      corners.insert(corners.end(), &points[3 * id], &points[3 * id] + 3);
  }
  return corners;
}

class Files : public ::testing::Test {
 protected:
  using Kind = Dataset (RandomData::*)();

  Files() { fs::create_directories(folder_); }
  ~Files() override { fs::remove_all(folder_); }

  template <class Data>
  fs::path write(const std::string& name, const Data& data,
                 Encoding encoding = Encoding::compressed) {
    const auto writer = open_writer(folder_ / name, {.encoding = encoding});
    writer->write(data, std::nullopt);
    writer->commit();
    return folder_ / name;
  }

  static std::string text_of(const fs::path& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  }

  Dataset round_trip(const std::string& name, const Dataset& dataset, Encoding encoding) {
    return open_reader(write(name, Block{.dataset = dataset}, encoding))->read({}).dataset.value();
  }

  void check_round_trips(const std::string& name, Kind kind, RandomData::Limits limits = {}) {
    for (unsigned seed = 0; seed < 30 && !HasFailure(); ++seed) {
      SCOPED_TRACE(name + ", seed " + std::to_string(seed));
      const Dataset dataset = (RandomData(seed, limits).*kind)();
      expect_same(round_trip(name, dataset, encodings[seed % 3]), dataset);
    }
  }

  /// `make` gives a tree of two datasets, the second of them nested.
  void check_series(const std::string& name, const std::function<Block(unsigned)>& make) {
    const auto writer = open_writer(folder_ / name);
    const std::vector times{-0.1, 1e-300, 7.0};
    for (unsigned step = 0; step < times.size(); ++step) writer->write(make(step), times[step]);
    writer->commit();
    const auto reader = open_reader(folder_ / name);
    ASSERT_EQ(reader->times(), times);
    for (unsigned step = 0; step < times.size(); ++step) {
      const Block found = reader->read({.step = step});
      const Block written = make(step);
      ASSERT_EQ(found.leaves().size(), 2);
      EXPECT_EQ(found.children.at(1).name, written.children[1].name);
      EXPECT_EQ(found.children.at(1).children.at(0).name, written.children[1].children[0].name);
      for (int leaf = 0; leaf < 2; ++leaf)
        expect_same(*found.leaves()[leaf], *written.leaves()[leaf]);
    }
  }

  fs::path folder_ =
      fs::temp_directory_path() / ("sluice-files-" + std::to_string(std::random_device()()));
};

TEST_F(Files, XmlKeepsEverything) {
  check_round_trips("a.vti", &RandomData::image);
  check_round_trips("a.vtr", &RandomData::rectilinear);
  check_round_trips("a.vts", &RandomData::curvilinear);
  check_round_trips("a.vtp", &RandomData::surface);
  check_round_trips("a.vtu", &RandomData::unstructured);
}

TEST_F(Files, LegacyKeepsAllButAGridsPlacement) {
  for (const Kind kind : {&RandomData::image, &RandomData::rectilinear, &RandomData::curvilinear,
                          &RandomData::surface, &RandomData::unstructured}) {
    check_round_trips("a.vtk", kind, {.first_index = false, .direction = false});
  }
}

TEST_F(Files, PlyKeepsPolygonsAndTheirNumbers) {
  check_round_trips("a.ply", &RandomData::polygons, {false, false, false, false});
}

TEST_F(Files, StlKeepsTheCornersOfTriangles) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Mesh mesh = RandomData(seed, {}).mesh({{CellType::triangle, 3}}, 20);
    mesh.points = converted(mesh.points, ValueType::float32);
    EXPECT_EQ(corners_of(round_trip("a.stl", {mesh}, encodings[seed % 3])), corners_of({mesh}));
  }
}

TEST_F(Files, PvdAndVtmKeepTimesAndBlocks) {
  check_series("a b&c.pvd", [](unsigned step) {
    RandomData data(step, {});
    return Block{
        .children = {{"", data.image()}, {"<b>", {}, {{"é\"", data.unstructured()}}}, {"gap"}}};
  });
}

#ifdef SLUICE_HAS_VTK_FORMATS
constexpr RandomData::Limits hdf_limits{.strings = false,
                                        .component_names = false,
                                        .slashes = false,
                                        .first_index = false,
                                        .leading_flat_axes = false};

TEST_F(Files, VtkhdfKeepsAllButStrings) {
  for (const Kind kind : {&RandomData::image, &RandomData::surface, &RandomData::unstructured}) {
    check_round_trips("a.vtkhdf", kind, hdf_limits);
  }
  const auto image = [](float value) {
    return Dataset{Image{{{2, 1, 1}}}, {make_field<float>("f", {value, value})}};
  };
  const Block twins{.children = {{"a", image(1)}, {"b", image(2)}}};
  expect_same(*open_reader(write("twins.vtkhdf", twins))->read({}).leaves().at(1), image(2));
  check_series("series.vtkhdf", [](unsigned step) {
    RandomData data(step, hdf_limits);
    const auto with_values = [&](const Geometry& geometry) {
      Dataset dataset{geometry};
      dataset.point_fields = {{"v", data.values(ValueType::float32, 2 * dataset.point_count()), 2}};
      dataset.cell_fields = {{"c", data.values(ValueType::int8, dataset.cell_count())}};
      dataset.global_fields = {{"g", data.values(ValueType::float64, 1 + step)}};
      return dataset;
    };
    Mesh mesh = data.mesh({{CellType::line, 2}, {CellType::quad, 4}}, 9);
    mesh.points = converted(mesh.points, ValueType::float64);
    mesh.is_surface = true;
    return Block{.children = {{"a", with_values(Image{{{2, 3, 4}}})},
                              {"<b>", {}, {{"é\"", with_values(mesh)}}}}};
  });
}
#endif

TEST_F(Files, ObjKeepsTheCornersOfPolygons) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Dataset surface = RandomData(seed, {}).polygons();
    EXPECT_EQ(corners_of(round_trip("a.obj", surface, Encoding::ascii)), corners_of(surface));
  }
}

TEST_F(Files, TablesKeepTheirNumbers) {
  const AnyArray numbers = RandomData(0, {}).values(ValueType::float64, 10000);
  for (const char* name : {"a.csv", "a.json"}) {
    std::string text = text_of(write(name, Table{{{"x", numbers}}}));
    std::ranges::replace_if(text, [](char c) { return c == ',' || c == '"' || c == '['; }, ' ');
    char* next = &text[text.find_first_of(":\n", text.find('x')) + 1];
    Array<double> found(numbers.size());
    for (double& number : found.host_for_writing()) number = std::strtod(next, &next);
    EXPECT_EQ(bits_of(found), bits_of(numbers)) << name;
  }
}

TEST_F(Files, TablesKeepTextAsText) {
  const Table table{{string_field("=sum", {"+1", "a,\"b\"", "@x\n"}),
                     {"v", Array<float>::copy_of({-1, 0.1F, NAN, 2, -INFINITY, 3}), 2}},
                    {{"below", Array<Id>::copy_of({4})}}};
  EXPECT_EQ(text_of(write("a.csv", table)),
            "'=sum,v:0,v:1\n'+1,-1,0.1\n\"a,\"\"b\"\"\",nan,2\n\"'@x\n\",-inf,3\n");
  EXPECT_EQ(text_of(write("a.json", table)), R"({
  "=sum": ["+1", "a,\"b\"", "@x\u000a"],
  "v": [[-1, 0.1], ["nan", 2], ["-inf", 3]],
  "below": 4
}
)");
}

TEST_F(Files, ASeriesOfTablesGainsATimeColumn) {
  const auto writer = open_writer(folder_ / "a.csv");
  writer->write(Table{{{"n", Array<Id>::copy_of({1, 2})}}}, 0.5);
  writer->write(Table{{{"n", Array<Id>::copy_of({3})}}}, 2);
  writer->commit();
  EXPECT_EQ(text_of(folder_ / "a.csv"), "time,n\n0.5,1\n0.5,2\n2,3\n");
}

Block large_surface() {
  RandomData data(1, {});
  const Dataset sheet{
      CurvilinearGrid{{{200, 200, 1}}, data.coordinates(ValueType::float32, 120000)},
      {{"f", data.values(ValueType::int32, 40000)}}};
  return {.dataset = as_surface(sheet)};
}

TEST_F(Files, TheBytesDependOnNeitherThreadsNorLocale) {
  struct Continental final : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Block data = large_surface();
  std::vector<std::string> names{"a.vtu", "a.vtk", "a.ply", "a.stl", "a.obj"};
#ifdef SLUICE_HAS_VTK_FORMATS
  names.emplace_back("a.vtkhdf");
#endif
  for (const std::string& name : names) {
    for (const Encoding encoding : {Encoding::compressed, Encoding::ascii}) {
      std::set<std::string> results;
      for (const int threads : {1, 2, 5}) {
        if (threads == 5) std::locale::global(std::locale(std::locale(), new Continental));
        run_with_threads(threads, [&] { results.insert(text_of(write(name, data, encoding))); });
      }
      const Block found = open_reader(folder_ / name)->read({});
      std::locale::global(std::locale::classic());
      EXPECT_EQ(results.size(), 1) << name;
      EXPECT_EQ(found.dataset->point_count(), 40000) << name;
    }
  }
}

TEST_F(Files, ReadingAndWritingReportProgressAndStop) {
  struct Impatient final : Monitor {
    std::atomic<bool> has_advanced = false;
    void step_advanced(std::size_t /*items*/) override { has_advanced = true; }
    bool cancelled() const override { return has_advanced; }
  } monitor;
  const Block data = large_surface();
  for (const char* name : {"a.vtu", "a.vtk", "a.pvd"}) {
    const fs::path path = write(name, data);
    const MonitorScope scope(monitor);
    monitor.has_advanced = false;
    EXPECT_THROW(open_reader(path)->read({}), Cancelled);
    monitor.has_advanced = false;
    EXPECT_THROW(write(std::string("new/") + name, data), Cancelled);
    EXPECT_FALSE(fs::exists(folder_ / "new"));
  }
}

TEST_F(Files, AFileThatIsShortenedDuringTheReadIsRefused) {
  struct Shortener final : Monitor {
    fs::path path;
    std::uintmax_t size = 0;
    void step_started(std::string_view /*name*/, std::size_t /*size*/) override {
      fs::resize_file(path, size);
    }
  } monitor;
  const Block data = large_surface();
  for (const char* name : {"a.vtu", "a.vtk", "a.stl"}) {
    // The loss of a few bytes raises no signal: the rest of their page reads as zeros.
    for (const bool loses_most : {true, false}) {
      monitor.path = write(name, data);
      monitor.size = loses_most ? 100 : fs::file_size(monitor.path) - 9;
      const MonitorScope scope(monitor);
      try {
        open_reader(monitor.path)->read({});
        ADD_FAILURE() << name << " was read";
      } catch (const Error& error) {
        EXPECT_EQ(error.what(),
                  monitor.path.native() + ": the file was shortened while it was being read");
      }
    }
  }
}

}  // namespace
}  // namespace sluice::testing
