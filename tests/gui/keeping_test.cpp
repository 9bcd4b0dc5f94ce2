#include <sluice/gui/panels/panels.hpp>

#include "fixture.hpp"

#include <QClipboard>
#include <QDropEvent>
#include <QMimeData>
#include <csignal>

namespace sluice::gui {

namespace fs = std::filesystem;

TEST_F(Window, AsksBeforeDroppingWorkAndRemembersItsLayout) {
  open_ball();
  user->add_filter("contour");
  user->press(Qt::Key_5, Qt::ControlModifier);
  user->press(Qt::Key_N, Qt::ControlModifier);
  user->click("Cancel");
  user->press(Qt::Key_Q, Qt::ControlModifier);
  user->click("Save");
  user->press(Qt::Key_Escape);
  EXPECT_TRUE(user->window.isVisible());
  EXPECT_EQ(session().graph().nodes.size(), 2U);
  user->press(Qt::Key_Q, Qt::ControlModifier);
  user->click("Save");
  user->name_file("kept.toml");
  EXPECT_FALSE(user->window.isVisible());

  restart();
  EXPECT_FALSE(user->shows("offer"));
  QMimeData dropped;
  dropped.setUrls({QUrl::fromLocalFile(qt(fs::absolute("kept.toml").string()))});
  QDragEnterEvent enter({300, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QDropEvent drop({300, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QApplication::sendEvent(user->window.windowHandle(), &enter);
  QApplication::sendEvent(user->window.windowHandle(), &drop);
  user->settle();
  EXPECT_GT(contents("contour").size.cells, 0);
  EXPECT_TRUE(user->shows("sheet"));
}

TEST_F(Window, OffersWorkBackAfterACrash) {
  const auto work_and_crash = [&] {
    open_ball();
    user->add_filter("contour");
    user->enter("values", "0.65");
    Driver::wait_until([] {
      std::error_code missing;
      return std::ranges::any_of(fs::recursive_directory_iterator("../data", missing),
                                 [](const fs::path& path) {
                                   return path.filename() == "pipeline.toml" &&
                                          read_file(path).find("0.65") != std::string::npos;
                                 });
    });
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(work_and_crash(), testing::KilledBySignal(SIGKILL), "");
  restart();
  EXPECT_TRUE(user->shows("offer"));
  restart();
  user->click("Restore");
  EXPECT_NEAR(contents("contour").bounds[0].max, 16.5, 1e-5);
  EXPECT_TRUE(user->window.isWindowModified());
  user->press(Qt::Key_S, Qt::ControlModifier);
  user->name_file("back.toml");
  restart();
  EXPECT_FALSE(user->shows("offer"));
  shell("sluice run back.toml");
}

TEST_F(Window, WritesOnlyWhenAskedAndExports) {
  write_file("job.toml", R"(
    nodes.ball = {type = "generate", kind = "sphere", size = 9}
    nodes.skin = {type = "contour", input = "ball", values = 0.8}
    nodes.out = {type = "write", input = "skin", path = "skin{skin.values}.stl"}
    run.sweep = "skin.values=0.4,0.8")");
  user->open("job.toml");
  user->press(Qt::Key_F2);
  user->type("hull");
  user->press(Qt::Key_Return);
  user->select("out");
  user->click("Write Now");
  EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 1);
  user->click("Write");
  EXPECT_GT(fs::file_size("skin0.8.stl"), fs::file_size("skin0.4.stl"));

  user->select("hull");
  user->press(Qt::Key_E, Qt::ControlModifier);
  user->name_file("exported.stl");
  EXPECT_EQ(read_file("exported.stl"), read_file("skin0.8.stl"));
  user->press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
  user->name_file("shot");
  const QImage shot("shot.png");
  EXPECT_EQ(shot.size(), 2 * picture().size());
  EXPECT_LT(difference(shot.pixelColor(2 * pixel_of({4, 4, 4})), colour_at({4, 4, 4})), 20);
}

TEST_F(Window, CopiesScriptsThatKeepAwkwardNamesAsText) {
  const std::string name = "it's $(touch run) \"a\" \\ !.vtk";
  write_file(
      name,
      "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\n"
      "POINT_DATA 8\nSCALARS -a'b\"$c`d` float\nLOOKUP_TABLE default\n-4 -3 -2 -1 0 1 2 3\n");
  user->open(name);
  user->add_filter("contour");
  user->enter("values", "-1.5, 0.5");
  for (const bool has_group : {false, true}) {
    if (has_group) user->add_filter("group");
    user->add_filter("write");
    user->enter("path", has_group ? "b'.vtu" : "a'.vtu");
    user->click("Write Now");
    user->click("Write");
    const std::string output = has_group ? "b'.vtu" : "a'.vtu";
    const std::string expected = read_file(output);
    for (const auto& [key, program] : {std::pair(Qt::Key_C, "sh"), {Qt::Key_P, "python"}}) {
      fs::remove(output);
      user->press(key, Qt::ControlModifier | Qt::ShiftModifier);
      write_file("script", QApplication::clipboard()->text().toStdString());
      shell(std::string(program) + " script");
      EXPECT_EQ(read_file(output), expected) << read_file("script");
    }
    user->select("contour");
  }
  EXPECT_FALSE(fs::exists("run"));
}

TEST_F(Window, OpensAnExampleAsACopy) {
  user->click("Isosurface");
  EXPECT_GT(contents("surface").size.cells, 1000);
  EXPECT_TRUE(session().document().path().empty());
  EXPECT_TRUE(fs::is_empty("."));
}

}  // namespace sluice::gui
