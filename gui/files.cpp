#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/dataflow/sweep.hpp>
#include <sluice/dataflow/text_file.hpp>
#include <sluice/dataflow/wording.hpp>
#include <sluice/gui/files.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/viewport/viewport.hpp>
#include <sluice/gui/widgets/dialogs.hpp>
#include <sluice/io/files.hpp>
#include <sluice/render/flow.hpp>

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>
#include <QSettings>

namespace sluice::gui {
namespace {

void remember(const std::filesystem::path& path) {
  constexpr int most_remembered = 10;
  const QString name = qt(std::filesystem::absolute(path).lexically_normal().string());
  QStringList names = Files::recent();
  names.removeAll(name);
  names.prepend(name);
  QSettings().setValue("recent", names.mid(0, most_remembered));
}

/// The pattern that matches these numbered files and no other; no value if there is none.
std::optional<std::filesystem::path> pattern_of(const std::vector<std::filesystem::path>& paths) {
  static const QRegularExpression numbered(R"(^([^*?\[]*?)\d+([^\d*?\[]*\.[^.*?\[]+)$)");
  const auto pattern_for = [](const std::filesystem::path& path) {
    const QRegularExpressionMatch parts = numbered.match(qt(path.filename().string()));
    return parts.hasMatch()
               ? std::optional(path.parent_path() /
                               (parts.captured(1) + '*' + parts.captured(2)).toStdString())
               : std::nullopt;
  };
  const auto pattern = paths.size() < 3 ? std::nullopt : pattern_for(paths.front());
  const auto has_it = [&](const std::filesystem::path& path) {
    return pattern_for(path) == pattern;
  };
  if (!pattern || render::is_pipeline_path(*pattern) || !std::ranges::all_of(paths, has_it))
    return std::nullopt;
  const QDir folder(qt(pattern->parent_path().string()));
  const QStringList matches = folder.entryList({qt(pattern->filename().string())},
                                               QDir::Files | QDir::CaseSensitive, QDir::NoSort);
  return matches.size() == std::ssize(paths) ? pattern : std::nullopt;
}

/// The most fitting first.
QString formats_for(const render::Outcome& outcome, bool is_series) {
  if (outcome.table() != nullptr) return "CSV (*.csv);;JSON (*.json)";
  const Contents& contents = *outcome.contents;
  QStringList formats;
  if (contents.size.blocks > 1) formats << "VTK blocks (*.vtm)";
  if (contents.dimensions && contents.kinds.contains("image")) formats << "VTK image (*.vti)";
  if (contents.kinds == std::set<std::string>{"surface"}) {
    formats << "VTK surface (*.vtp)" << "STL (*.stl)" << "PLY (*.ply)" << "OBJ (*.obj)";
  }
  formats << "VTK unstructured grid (*.vtu)" << "Legacy VTK (*.vtk)";
  formats << (is_series ? "Every step (*.pvd *.vtkhdf)" : "VTKHDF (*.vtkhdf)") << "All files (*)";
  return formats.join(";;");
}

}  // namespace

QStringList Files::recent() {
  return QSettings().value("recent").toStringList();
}

void Files::open(const std::filesystem::path& path) {
  if (render::is_pipeline_path(path)) return after_saving_work([this, path] { load(path, false); });
  session_.add_source(render::reader_of(std::filesystem::absolute(path), session_.graph()));
  std::error_code missing;
  if (std::filesystem::exists(path, missing)) remember(path);
}

void Files::open_all(const std::vector<std::filesystem::path>& paths) {
  if (const std::optional<std::filesystem::path> pattern = pattern_of(paths)) {
    open(*pattern);
    remember(*pattern);
    return session_.announce("Opened " + counted(std::ssize(paths), "file") + " as a series");
  }
  for (const std::filesystem::path& path : paths) open(path);
}

void Files::open_example(const std::filesystem::path& path) {
  after_saving_work([this, path] { load(path, true); });
}

void Files::load(const std::filesystem::path& path, bool is_copy) {
  try {
    std::vector<std::string> remarks;
    Draft draft = read_draft(path, remarks);
    for (Node& node : draft.pipeline.graph.nodes) {
      // An example's own folder is no place to write to.
      if (!is_copy || render::output_of(node) || !node.settings.contains("path")) continue;
      node.settings["path"] =
          std::filesystem::path(to_text(node.settings["path"])).filename().string();
    }
    session_.replace({std::move(draft), is_copy ? "" : std::filesystem::absolute(path), true});
    if (!is_copy) remember(path);
    if (remarks.empty()) return;
    session_.complain(path.filename().string() + ": " + remarks.front() +
                      (remarks.size() > 1
                           ? " (and " + counted(std::ssize(remarks) - 1, "other mistake") + ")"
                           : ""));
  } catch (const std::exception& error) {
    session_.complain(error.what());
  }
}

void Files::ask_to_open() {
  ask_for_files(window_, "Open data or a pipeline", [this](const auto& paths) { open_all(paths); });
}

void Files::ask_to_open_folder() {
  ask_for_folder(window_, "Open a folder of slices", [this](const auto& path) { open(path); });
}

void Files::after_saving_work(const std::function<void()>& go_ahead) {
  if (!session_.document().is_modified() || session_.graph().nodes.empty()) return go_ahead();
  ask(window_, "Save the changes to this pipeline?", "They are lost otherwise.",
      {{"Save", [this, go_ahead] { save(go_ahead); }}, {"Discard", go_ahead}});
}

void Files::save(const std::function<void()>& then) {
  const std::filesystem::path path = session_.document().path();
  path.empty() ? save_as(then) : save_to(path, then);
}

QString Files::suggested_name() const {
  return qt(session_.selected()).replace('/', '_');
}

void Files::save_as(const std::function<void()>& then) {
  const std::filesystem::path& path = session_.document().path();
  ask_where_to_save(window_, "Save the pipeline",
                    path.empty() ? "pipeline.toml" : qt(path.string()), "Pipelines (*.toml)",
                    [this, then](const auto& chosen) { save_to(chosen, then); });
}

void Files::save_to(const std::filesystem::path& path, const std::function<void()>& then) {
  // What is still being typed is committed as it loses the focus.
  if (QWidget* typed_in = window_->focusWidget()) {
    typed_in->clearFocus();
    typed_in->setFocus();
  }
  try {
    if (!render::is_pipeline_path(path))
      throw UsageError("a pipeline's name ends in .toml, so nothing was saved");
    save_pipeline(session_.pipeline(), path);
  } catch (const Error& error) {
    return session_.complain(error.what());
  }
  session_.mark_saved(path);
  remember(path);
  session_.announce("Saved " + path.string());
  if (then) then();
}

void Files::export_data() {
  const std::string name = session_.selected();
  const render::Outcome& outcome = session_.outcome(name);
  if (outcome.data == nullptr) return session_.complain("Select a node that has data to export.");
  const auto write = [this, name,
                      is_table = outcome.table() != nullptr](const std::filesystem::path& path) {
    Graph graph = session_.graph();
    const std::string writer = graph.unused_name("export");
    graph.nodes.push_back(
        {.name = writer, .type = "write", .settings = {{"input", name}, {"path", path.string()}}});
    RunOptions options = to_run_options(session_.document().draft().pipeline.run);
    options.targets = {writer};
    options.time.reset();
    options.step = session_.outcome(name).step;
    try {
      if (!is_table && output_format(path).holds_series) options.step.reset();
    } catch (const UsageError& error) {
      return session_.complain(error.what());
    }
    session_.write(std::move(graph), std::move(options), path.string());
  };
  ask_where_to_save(window_, "Export the data", suggested_name(),
                    formats_for(outcome, session_.results()->evaluation.times.size() > 1), write);
}

void Files::export_screenshot(Viewport& viewport) {
  const auto write = [this, &viewport](const std::filesystem::path& path) {
    viewport.photograph([this, path](const QImage& picture) {
      QBuffer bytes;
      const std::string format = path.extension().string().erase(0, 1);
      if (!picture.save(&bytes, format.c_str())) {
        throw Error("a screenshot is a .png or .jpg file, not " +
                    in_quotes(path.filename().string()));
      }
      write_text_file(path, bytes.data().toStdString());
      return [this, path] { session_.announce("Wrote " + path.string()); };
    });
  };
  ask_where_to_save(window_, "Save a screenshot", suggested_name(), "PNG (*.png);;JPEG (*.jpg)",
                    write);
}

void Files::write_outputs(const std::string& node) {
  try {
    const Pipeline& pipeline = session_.document().draft().pipeline;
    const Graph graph = expand_sweeps(pipeline.graph, pipeline.sweeps);
    RunOptions options = to_run_options(pipeline.run);
    for (const Node& each : graph.nodes) {
      if (!render::output_of(each) && (node.empty() || name_without_variant(each) == node))
        options.targets.push_back(each.name);
    }
    if (options.targets.empty())
      throw Error("No node writes. Add the filter write, or export a node's data.");
    QStringList paths;
    for (const PlannedNode& planned : make_plan(graph, options.targets)) {
      if (planned.type->output || !planned.values.contains("path")) continue;
      const std::filesystem::path path = file_identity(to_text(planned.values.at("path")));
      std::error_code missing;
      paths << qt(printable(path.string())) +
                   (std::filesystem::exists(path, missing) ? "  (replaces it)" : "");
    }
    const std::string what = counted(std::ssize(options.targets), "output");
    ask(window_, qt("Write " + what + "?"),
        paths.mid(0, 30).join('\n') + (paths.size() > 30 ? "\n…" : ""),
        {{"Write", [this, graph, options, what] { session_.write(graph, options, what); }}});
  } catch (const Error& error) {
    session_.complain(error.what());
  }
}

}  // namespace sluice::gui
