#include <sluice/algorithms/monitor.hpp>
#include <sluice/dataflow/declare.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/histogram_view.hpp>

#include "fixture.hpp"

namespace sluice::gui {
namespace {

struct StallOptions {
  bool forever = false;
};

std::atomic<int> stalls_under_way = 0;

Dataset stall(const Dataset& input, const StallOptions& options, const Device&) {
  ++stalls_under_way;
  while (options.forever && !current_monitor().cancelled())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  --stalls_under_way;
  check_cancelled();
  return input;
}

const Registration stall_node =
    Declare<StallOptions>("stall", "Runs until it is cancelled")
        .parameter("forever", &StallOptions::forever, "Or else not at all")
        .maps(stall);

double number_in(const Settings& settings, const char* key, int position = 0) {
  return numbers_in(settings.at(key)).at(position);
}

}  // namespace

TEST_F(Window, OpensFiltersDragsUndoesSavesAndReopens) {
  shell("sluice generate --kind sphere --size 21 -o ball.vti");
  EXPECT_TRUE(user->shows("welcome"));
  user->press(Qt::Key_O, Qt::ControlModifier);
  user->name_file("ball.vti");
  EXPECT_EQ(contents("ball").size.points, 21 * 21 * 21);
  EXPECT_FALSE(user->window.isWindowModified());
  EXPECT_NE(colour_at({10, 10, 10}), Qt::white);

  user->add_filter("cont");
  user->enter("values", "0.4");
  user->press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_FALSE(settings("contour").contains("values"));
  user->press(Qt::Key_Y, Qt::ControlModifier);
  EXPECT_NEAR(contents("contour").bounds[2].max, 14, 1e-5);
  EXPECT_NE(colour_at({10, 10, 13}), Qt::white);
  EXPECT_EQ(colour_at({10, 10, 17}), Qt::white);
  const QImage small = picture();

  // The surface follows while the button is still down.
  auto* histogram = user->find<HistogramView>("histogram");
  std::vector<Number> tops;
  user->drag(histogram, histogram->point_of(0.4), histogram->point_of(0.9), 3, [&] {
    user->settle();
    tops.push_back(contents("contour").bounds[2].max);
  });
  const double value = number_in(settings("contour"), "values");
  EXPECT_NEAR(value, 0.9, 0.015);
  EXPECT_TRUE(tops[0] > 15 && tops[1] > tops[0] && tops[2] > tops[1]);
  EXPECT_NEAR(contents("contour").bounds[2].max, 10 + 10 * value, 1e-4);
  EXPECT_NE(colour_at({10, 10, 17}), Qt::white);

  user->press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(number_in(settings("contour"), "values"), 0.4);
  EXPECT_TRUE(picture() == small);
  user->press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
  choose("colour_map", "inferno");
  choose("style", "edges");
  user->drag(user->viewport(), {20, 20}, {90, 60});
  const QImage saved = picture();
  EXPECT_TRUE(user->window.isWindowModified());
  user->press(Qt::Key_S, Qt::ControlModifier);
  user->name_file("job");
  EXPECT_FALSE(user->window.isWindowModified());
  shell("sluice run job.toml");

  restart();
  user->click("job.toml");
  EXPECT_EQ(number_in(settings("contour"), "values"), value);
  EXPECT_TRUE(picture() == saved);
}

TEST_F(Window, DragsAThresholdsBoundsWhichDoNotCross) {
  open_ball();
  user->add_filter("threshold");
  auto* histogram = user->find<HistogramView>("histogram");
  const double middle = number_in(settings("threshold"), "min");
  user->drag(histogram, histogram->point_of(middle), histogram->point_of(0) - QPoint(5, 0));
  EXPECT_FALSE(settings("threshold").contains("min"));
  EXPECT_EQ(contents("threshold").size.cells, 20 * 20 * 20);
  user->drag(histogram, histogram->point_of(100), histogram->point_of(0.2));
  EXPECT_EQ(contents("threshold").size.cells, 8);
  user->drag(histogram, histogram->point_of(0), histogram->point_of(0.9));
  EXPECT_EQ(settings("threshold").at("min"), settings("threshold").at("max"));

  user->enter("min", "");
  QWidget* slider = user->find("max slider");
  user->drag(slider, slider->rect().center(), {slider->width(), slider->height() / 2});
  EXPECT_EQ(contents("threshold").size.cells, 20 * 20 * 20);
  user->press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(contents("threshold").size.cells, 8);
}

TEST_F(Window, AddsAndRemovesIsovaluesOnTheHistogram) {
  open_ball();
  user->add_filter("contour");
  user->enter("count", "1");
  auto* histogram = user->find<HistogramView>("histogram");
  Driver::mouse(QTest::MouseDClick, histogram, histogram->point_of(0.3));
  user->settle();
  EXPECT_EQ(numbers_in(settings("contour").at("values")).size(), 2U);
  EXPECT_EQ(session().outcome("contour").error, "");
  Driver::mouse(QTest::MouseClick, histogram,
                histogram->point_of(number_in(settings("contour"), "values", 1)), Qt::RightButton);
  user->settle();
  EXPECT_NEAR(contents("contour").bounds[0].max, 13, 0.1);
}

TEST_F(Window, PushesAndTurnsACuttingPlane) {
  open_ball();
  user->add_filter("slice");
  user->click("Z");
  EXPECT_EQ(contents("slice").bounds[2].min, 10);
  const QImage before = picture();
  user->drag(user->viewport(), pixel_of({10, 10, 10}), pixel_of({10, 10, 14}));
  EXPECT_NEAR(contents("slice").bounds[2].min, 14, 0.6);
  EXPECT_EQ(number_in(settings("slice"), "origin", 0), 10);
  EXPECT_FALSE(picture() == before);
  const QPoint tip = pixel_of(user->viewport()->plane_handle()->arrow_tip());
  user->drag(user->viewport(), tip, tip + QPoint(60, 0));
  EXPECT_GT(number_in(settings("slice"), "normal", 0), 0.1);
  EXPECT_GT(contents("slice").bounds[2].max, contents("slice").bounds[2].min + 2);
  for (int drags = 0; drags < 2; ++drags) user->press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(contents("slice").bounds[2].max, 10);
}

TEST_F(Window, ClipsByAPlaneAValueOrABox) {
  open_ball();
  user->add_filter("clip");
  EXPECT_EQ(contents("clip").bounds[0].max, 10);
  EXPECT_FALSE(user->shows("histogram"));
  choose("cut_by", "box");
  EXPECT_EQ(contents("clip").bounds[0].max, 15);
  EXPECT_FALSE(user->viewport()->plane_handle());
  choose("cut_by", "value");
  auto* histogram = user->find<HistogramView>("histogram");
  user->click(histogram, histogram->point_of(1.3));
  EXPECT_NEAR(contents("clip").point_fields.at(0).range.min, 1.3, 0.01);
}

TEST_F(Window, RenamesRewiresHidesAndDeletes) {
  open_ball();
  user->add_filter("threshold");
  user->add_filter("contour");
  user->enter("values", "0.3");
  EXPECT_EQ(contents("contour").size.cells, 0);
  user->drag(user->find("pipeline"), user->row_of("contour").center(),
             user->row_of("ball").center());
  EXPECT_EQ(settings("contour").at("input"), Value("ball"));
  EXPECT_GT(contents("contour").size.cells, 0);
  choose("input", "threshold");

  user->select("threshold");
  user->press(Qt::Key_F2);
  user->type("<b>rim</b>");
  user->press(Qt::Key_Return);
  EXPECT_EQ(settings("contour").at("input"), Value("<b>rim</b>"));
  user->press(Qt::Key_F2);
  user->type("ball");
  user->press(Qt::Key_Return);
  EXPECT_TRUE(user->shows("complaint"));
  user->press(Qt::Key_Delete);
  EXPECT_EQ(session().graph().nodes.size(), 2U);
  EXPECT_NE(colour_at({10, 10, 12}), Qt::white);

  const QRect row = user->row_of("contour");
  user->click(user->find("pipeline"), {row.right() - 18, row.center().y()});
  EXPECT_EQ(colour_at({10, 10, 12}), Qt::white);
  for (int edits = 0; edits < 3; ++edits) user->press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(settings("contour").at("input"), Value("threshold"));
}

TEST_F(Window, OffersOnlyFiltersThatApply) {
  const auto offered = [&] {
    user->press(Qt::Key_K, Qt::ControlModifier);
    std::set<std::string> names;
    auto* list = user->find<QListWidget>("filters");
    for (int row = 0; row < list->count(); ++row)
      names.insert(list->item(row)->text().toStdString());
    user->press(Qt::Key_Escape);
    return names;
  };
  std::set<std::string> sources = offered();
  EXPECT_TRUE(sources.contains("generate"));
  for (const std::string& name : sources) EXPECT_TRUE(find_node_type(name)->inputs.empty());
  write_file("bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  user->open("bare.obj");
  EXPECT_TRUE(offered().contains("merge-points"));
  EXPECT_FALSE(offered().contains("contour"));
  open_ball();
  EXPECT_TRUE(offered().contains("contour"));
  EXPECT_FALSE(offered().contains("cell-to-point"));
  user->add_filter("histogram");
  sources.insert({"histogram", "write"});
  EXPECT_EQ(offered(), sources);
}

TEST_F(Window, KeepsTheLastGoodPictureBesideAnError) {
  open_ball();
  user->add_filter("contour");
  const QImage good = picture();
  user->enter("values", "<i>four</i>");
  EXPECT_EQ(user->find<QLabel>("error")->text(), "values takes a number, not '<i>four</i>'");
  EXPECT_EQ(user->find<QLabel>("error")->textFormat(), Qt::PlainText);
  EXPECT_TRUE(picture() == good);
  write_file("cut.vti", read_file("ball.vti").substr(0, 600));
  user->open("cut.vti");
  EXPECT_TRUE(user->find<QLabel>("error")->text().contains("cut.vti"));
  EXPECT_TRUE(picture() == good);
  write_file("bad.toml", "[nodes");
  user->open("bad.toml");
  user->click("Discard");
  EXPECT_TRUE(user->shows("complaint"));
  EXPECT_EQ(session().graph().nodes.size(), 3U);

  shell("cp ball.vti cut.vti");
  user->press(Qt::Key_F5);
  EXPECT_FALSE(user->shows("error"));
}

TEST_F(Window, CancelsAndOvertakesSlowWork) {
  open_ball();
  user->add_filter("stall");
  const auto start_stalling = [&] {
    Driver::mouse(QTest::MouseClick, user->find("forever"), {6, 8});
    Driver::wait_until([&] { return stalls_under_way == 1 && user->shows("progress"); });
  };
  start_stalling();
  user->click(user->find("forever"), {6, 8});
  EXPECT_TRUE(session().outcome("stall").is_good());
  EXPECT_EQ(stalls_under_way, 0);
  start_stalling();
  user->click("cancel");
  EXPECT_TRUE(user->find<QLabel>("error")->text().startsWith("cancelled"));
  EXPECT_NE(colour_at({10, 10, 10}), Qt::white);
}

}  // namespace sluice::gui
