#include <sluice/algorithms/error.hpp>
#include <sluice/data/field_choice.hpp>

#include <gmock/gmock.h>

namespace sluice {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Field field(std::string name, int components = 1, Role role = Role::none) {
  return {std::move(name), Array<float>(components), components, role};
}

Dataset with_fields(Fields points, Fields cells = {}) {
  return {Image{{{1, 1, 1}}}, std::move(points), std::move(cells)};
}

TEST(FieldChoice, DefaultsToTheActiveScalarsOrTheOnlyField) {
  EXPECT_EQ(choose_field(with_fields({field("a")}, {field("b", 1, Role::scalars)}), "").field.name,
            "b");
  EXPECT_EQ(choose_field(with_fields({field("vtkGhostType"), field("a")}), "").field.name, "a");
  EXPECT_THAT([] { choose_field(with_fields({field("a"), field("b")}), ""); },
              ThrowsMessage<Error>(HasSubstr("the fields are a, b")));
}

TEST(FieldChoice, APrefixSettlesANameThatIsBoth) {
  const Dataset dataset = with_fields({field("p")}, {field("p")});
  EXPECT_EQ(choose_field(dataset, "cell:p").association, Association::cell);
  EXPECT_THAT([&] { choose_field(dataset, "p"); },
              ThrowsMessage<Error>(HasSubstr("point:p or cell:p")));
}

TEST(FieldChoice, AVectorDefaultsToItsMagnitude) {
  const Dataset dataset = with_fields({field("v", 3), field("s")});
  EXPECT_EQ(choose_field(dataset, "v").component.kind, Component::Kind::magnitude);
  EXPECT_EQ(choose_field(dataset, "s").component, Component::at(0));
  EXPECT_THAT([&] { choose_field(dataset, "v", Component::at(3)); },
              ThrowsMessage<Error>(HasSubstr("v has 3 components")));
}

TEST(FieldChoice, GhostFlagsAreAlwaysKept) {
  const Dataset dataset =
      with_fields({field("a"), field("vtkGhostType")}, {field("a"), field("b")});
  const Dataset kept = keep_fields(dataset, {{{"cell:a"}}});
  ASSERT_EQ(kept.point_fields.size(), 1U);
  EXPECT_EQ(kept.point_fields[0].name, "vtkGhostType");
  ASSERT_EQ(kept.cell_fields.size(), 1U);
  EXPECT_EQ(kept.cell_fields[0].name, "a");
  EXPECT_THROW(keep_fields(dataset, {{{"c"}}}), Error);
}

}  // namespace
}  // namespace sluice
