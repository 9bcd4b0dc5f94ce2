#include <sluice/gui/theme.hpp>
#include <sluice/gui/viewport/pick_card.hpp>
#include <sluice/gui/widgets/sheet.hpp>

#include "fixture.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTreeWidget>

namespace sluice::gui {
namespace {

/// Three squares in a row, from x = 0 to 3.
constexpr const char* strip = R"(# vtk DataFile Version 3.0
strip
ASCII
DATASET STRUCTURED_POINTS
DIMENSIONS 4 2 1
CELL_DATA 3
FIELD fields 3
heat 1 3 float
1 10 100
gappy 1 3 float
0 nan 1
flow 2 3 float
5 0  0 1  0 0
)";

QColor viridis(double shade) {
  return to_qt(render::colour_at(render::ColourMap::viridis, shade));
}

}  // namespace

TEST_F(Window, ColoursByFieldComponentAndScale) {
  write_file("strip.vtk", strip);
  user->open("strip.vtk");
  const auto square = [&](int index) { return colour_at({index + 0.5, 0.5, 0}); };
  EXPECT_LT(difference(square(0), viridis(0)), 4);
  EXPECT_LT(difference(square(1), viridis(9.0 / 99)), 4);
  EXPECT_LT(difference(square(2), viridis(1)), 4);
  user->click(user->find("log"), {6, 8});
  EXPECT_LT(difference(square(1), viridis(0.5)), 4);
  user->click(user->find("log"), {6, 8});
  user->enter("range", "0, 400");
  EXPECT_LT(difference(square(2), viridis(0.25)), 4);
  choose("colour_by", "gappy");
  EXPECT_LT(difference(square(1), to_qt(render::Look{}.nan_colour)), 4);
  choose("colour_by", "flow");
  EXPECT_LT(difference(square(1), viridis(0.2)), 4);
  choose("component", "y");
  EXPECT_LT(difference(square(1), viridis(1)), 4);

  const QImage with_legend = picture();
  user->click(user->find("legend"), {6, 8});
  EXPECT_FALSE(picture() == with_legend);
  user->enter("opacity", "0.5");
  EXPECT_NEAR(square(0).green(), 128, 8);
  apply_theme("dark");
  user->settle();
  EXPECT_EQ(picture().pixelColor(2, 2).rgb(), to_qt(render::dark_background).rgb());
  apply_theme("light");
}

TEST_F(Window, PicksPointsAndCellsOfSlicesAndSurfaces) {
  open_ball();
  user->press(Qt::Key_5, Qt::ControlModifier);
  const QImage unmarked = picture();
  // One place on each slice, on the sides that face the camera.
  for (const auto& [place, point, cell] : std::vector<std::tuple<Vector, Id, Id>>{
           {{15.2, 4.2, 10}, 15 + 21 * 4 + 441 * 10, 15 + 20 * 4 + 400 * 10},
           {{10, 3.2, 16.2}, 10 + 21 * 3 + 441 * 16, 10 + 20 * 3 + 400 * 16},
           {{17.2, 10, 14.2}, 17 + 21 * 10 + 441 * 14, 17 + 20 * 10 + 400 * 14}}) {
    user->click(user->viewport(), pixel_of(place));
    ASSERT_TRUE(session().pick());
    EXPECT_EQ(session().pick()->point, point);
    EXPECT_EQ(session().pick()->cell, cell);
    EXPECT_EQ(user->find<Sheet>("sheet")->marked(), point);
  }
  const CardLines lines = describe_pick(session().outcome("ball"), *session().pick());
  EXPECT_EQ(lines.at(1), std::pair(QString("position"), QString("17,  10,  14")));
  EXPECT_EQ(lines.at(2), std::pair(QString("f"), QString::number(std::sqrt(49 + 16) / 10)));
  EXPECT_FALSE(picture() == unmarked);
  user->press(Qt::Key_Escape);
  EXPECT_TRUE(picture() == unmarked);

  choose("style", "surface");
  user->click(user->viewport(), pixel_of({3.2, 0, 5.2}));
  EXPECT_EQ(session().pick()->point, 3 + 441 * 5);
  EXPECT_EQ(session().pick()->cell, 3 + 400 * 5);
}

TEST_F(Window, ReachesTheLastOfAHundredMillionRows) {
  write_file("long.toml",
             "[nodes.long]\ntype = 'generate'\nkind = 'sphere'\nsize = [401, 501, 501]\n"
             "[view.nodes.long]\nstyle = 'outline'\n");
  user->open("long.toml");
  user->press(Qt::Key_5, Qt::ControlModifier);
  auto* sheet = user->find<Sheet>("sheet");
  user->click("sheet");
  user->press(Qt::Key_End);
  EXPECT_EQ(sheet->marked(), 401 * 501 * 501 - 1);
  EXPECT_GT(sheet->first_row(), sheet->marked() - 30);
  user->enter("go to", std::to_string(203 + 401 * (254 + 501 * 250)));
  EXPECT_EQ(sheet->rows().columns.at(0).text(sheet->marked()), "203");
  EXPECT_EQ(sheet->rows().columns.at(3).text(sheet->marked()), "0.02");
  choose("rows", "Cells");
  EXPECT_EQ(sheet->rows().count, 400 * 500 * 500);
  EXPECT_EQ(sheet->rows().columns.at(1).text(0), "0 1 401 402 200901 200902 201302 201303");
}

TEST_F(Window, PlotsAHistogramAndAProbe) {
  open_ball();
  // How high the blue reaches, at a fraction of the plot's width.
  const auto height_at = [&](double fraction) {
    const QImage plot = user->find("plot")->grab().toImage();
    const int x = 76 + static_cast<int>(fraction * (plot.width() - 270));
    int y = 24;
    while (y < plot.height() && difference(plot.pixelColor(x, y), QColor(0x3b8bf0)) > 60) ++y;
    return plot.height() - y;
  };
  user->add_filter("histogram");
  user->enter("bins", "4");
  EXPECT_GT(height_at(0.6), height_at(0.35));
  EXPECT_GT(height_at(0.35), height_at(0.1));
  user->select("ball");
  user->add_filter("probe");
  EXPECT_GT(height_at(0.05), height_at(0.45) + 50);
  EXPECT_GT(height_at(0.95), height_at(0.55) + 50);
}

TEST_F(Window, HidesBlocksAndPlaysASeries) {
  write_file("near.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write_file("far.obj", "v 2 0 0\nv 3 0 0\nv 2 1 0\nf 1 2 3\n");
  shell("sluice group near.obj far.obj -o both.vtm");
  user->open("both.vtm");
  auto* blocks = user->find<QTreeWidget>("blocks");
  const QRect far = blocks->visualItemRect(blocks->topLevelItem(0)->child(1));
  EXPECT_NE(colour_at({2.2, 0.2, 0}), Qt::white);
  user->click(blocks, {far.left() + 10, far.center().y()});
  EXPECT_EQ(colour_at({2.2, 0.2, 0}), Qt::white);
  EXPECT_NE(colour_at({0.2, 0.2, 0}), Qt::white);
  EXPECT_FALSE(user->shows("time"));

  shell("sluice generate --kind sphere -o 'step{value}.vti' --sweep generate.size=4,5,6");
  user->window.open({"step4.vti", "step5.vti", "step6.vti"});
  user->settle();
  user->select("step");
  const QImage first = picture();
  user->press(Qt::Key_Period);
  EXPECT_EQ(contents("step").size.points, 5 * 5 * 5);
  EXPECT_FALSE(picture() == first);
  Driver::mouse(QTest::MouseClick, user->find("play"), {8, 8});
  Driver::wait_until([&] { return contents("step").size.points == 6 * 6 * 6; });
  Driver::wait_until([&] { return contents("step").size.points == 4 * 4 * 4; });
}

TEST_F(Window, DISABLED_OpensEveryFileOfTheCorpus) {
  const std::filesystem::path corpus = qgetenv("SLUICE_CORPUS").toStdString();
  if (corpus.empty()) GTEST_SKIP() << "SLUICE_CORPUS is not set";
  const QJsonDocument manifest =
      QJsonDocument::fromJson(read_file(corpus / "manifest.json").c_str());
  for (const auto& entry : manifest.array()) {
    const std::string path = entry.toObject()["path"].toString().toStdString();
    session().replace({});
    user->open(corpus / path);
    ASSERT_NE(session().appearance(session().selected()), nullptr) << path;
    EXPECT_EQ(session().appearance(session().selected())->problem, "") << path;
    EXPECT_FALSE(session().results()->scene.figures.empty()) << path;
    user->press(Qt::Key_5, Qt::ControlModifier);
    user->click("viewport");
    user->add_filter("clip");
    EXPECT_EQ(session().outcome("clip").error, "") << path;
    EXPECT_FALSE(user->shows("complaint")) << path;
    if (user->shows("search")) user->press(Qt::Key_Escape);
  }
}

}  // namespace sluice::gui
