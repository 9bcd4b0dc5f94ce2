#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/step.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/io/vtk/formats/session.hpp>
#include <sluice/io/vtk/reader/readers.hpp>

#include <vtkDICOMImageReader.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkNIFTIImageReader.h>
#include <vtkTIFFReader.h>

#include <cmath>
#include <cstring>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;
using Vector = std::array<double, 3>;

Image& image_of(Dataset& dataset) {
  return std::get<Image>(dataset.geometry);
}

/// Reads the header, and returns the number of values that it declares, if they can be there.
Id inform(VtkSession& session, vtkImageReader2* reader, const InputFile& file) {
  reader->SetFileName(file.path().c_str());
  session.inform(reader);
  const int* extent = reader->GetDataExtent();
  Id values = reader->GetNumberOfScalarComponents();
  for (int axis = 0; axis < 3; ++axis) {
    values = checked_product(values, Id{extent[2 * axis + 1]} - extent[2 * axis] + 1);
  }
  if (values == 0) fail("the header is damaged, or declares no image");
  const Id bytes =
      checked_product(values, vtkDataArray::GetDataTypeSize(reader->GetDataScalarType()));
  check_fits_memory(bytes);
  // A NIfTI header may have its data in a second file.
  if (extension_of(file.path()) != ".hdr") file.claim(bytes);
  return values;
}

Dataset read_image(VtkSession& session, vtkImageReader2* reader) {
  Dataset dataset = from_vtk(vtkImageData::SafeDownCast(session.update(reader)), Lending::frozen);
  if (dataset.point_fields.size() != 1) fail("the file holds no image");
  return dataset;
}

/// Points an axis along `step`, which takes it from one sample to the next.
void set_axis(Image& image, int axis, const Vector& step) {
  image.spacing[axis] = vtkMath::Norm(step.data());
  for (int row = 0; row < 3; ++row)
    image.direction[3 * row + axis] = step[row] / image.spacing[axis];
}

AnyArray rescaled(const AnyArray& stored, double slope, double intercept) {
  const AnyArray values = as_coordinates(stored);
  return with_real_type(values.type(), [&]<class Real>() -> AnyArray {
    Array<Real> result(values.size());
    std::ranges::transform(values.as<Real>().host(), result.write(cpu()), [&](Real value) {
      return static_cast<Real>(value * slope + intercept);
    });
    return result;
  });
}

Dataset read_nifti(const InputFile& file) {
  VtkSession session(Warnings::fail);
  const vtkNew<vtkNIFTIImageReader> reader;
  reader->TimeAsVectorOn();
  inform(session, reader, file);
  Dataset dataset = read_image(session, reader);
  const double slope = reader->GetRescaleSlope();
  const double intercept = reader->GetRescaleIntercept();
  if (std::isnormal(slope) && std::isfinite(intercept) && (slope != 1 || intercept != 0)) {
    dataset.point_fields[0].values = rescaled(dataset.point_fields[0].values, slope, intercept);
  }
  const vtkMatrix4x4* placement =
      reader->GetSFormMatrix() ? reader->GetSFormMatrix() : reader->GetQFormMatrix();
  if (placement == nullptr) return dataset;
  Image& image = image_of(dataset);
  const auto& matrix = placement->Element;
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = image.spacing[axis];
    set_axis(image, axis,
             {matrix[0][axis] * spacing, matrix[1][axis] * spacing, matrix[2][axis] * spacing});
    image.origin[axis] = matrix[axis][3];
  }
  return dataset;
}

Dataset read_tiff(const InputFile& file) {
  VtkSession session(Warnings::fail);
  const vtkNew<vtkTIFFReader> reader;
  // The reader has silenced libtiff by now.
  check_tiff_length(file.path());
  inform(session, reader, file);
  return read_image(session, reader);
}

/// Throws Error, with the name of the transfer syntax, unless it is one of the two that VTK reads.
void check_transfer_syntax(std::string_view bytes) {
  constexpr std::string_view tag("\x02\x00\x10\x00UI", 6);
  constexpr std::size_t most_before = 4096;
  const std::size_t at = bytes.substr(0, most_before).find(tag);
  if (at == std::string_view::npos || at + 8 > bytes.size()) return;
  std::string_view syntax = bytes.substr(at + 8, static_cast<std::uint8_t>(bytes[at + 6]));
  syntax = syntax.substr(0, syntax.find_first_not_of("0123456789."));
  constexpr std::string_view plain = "1.2.840.10008.1.2";
  const std::string_view variant = syntax.starts_with(plain) ? syntax.substr(plain.size()) : "?";
  if (variant.empty() || variant == ".1") return;
  constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{".1.99", "compressed with deflate"},
       {".2", "big-endian"},
       {".5", "compressed with RLE"},
       {".4.5", "compressed with JPEG"},
       {".4.70", "compressed with JPEG"},
       {".4.8", "compressed with JPEG-LS"},
       {".4.9", "compressed with JPEG 2000"},
       {".4.20", "compressed with JPEG 2000"},
       {".4.11", "compressed with JPEG XL"},
       {"", "compressed"}});
  const auto name = std::ranges::find_if(
      names, [&](const auto& known) { return variant.starts_with(known.first); });
  fail("the pixels are {} (transfer syntax {}), which is not read; gdcmconv --raw unpacks them",
       name->second, syntax);
}

/// VTK's parser trusts the lengths in a file. Returns that of the pixels, which come last.
Id pixel_bytes(std::string_view bytes) {
  constexpr std::string_view pixel_tag("\xe0\x7f\x10\x00", 4);
  constexpr std::string_view padding_tag("\xfc\xff\xfc\xff", 4);
  for (std::size_t at = bytes.find(pixel_tag); at < bytes.size();
       at = bytes.find(pixel_tag, at + 1)) {
    const std::string_view kind = bytes.substr(at + 4, 2);
    const std::size_t start = at + (kind == "OW" || kind == "OB" ? 12 : 8);
    if (start > bytes.size()) break;
    std::uint32_t length = 0;
    std::memcpy(&length, bytes.data() + start - 4, sizeof length);
    if (length == UINT32_MAX) fail("the pixels are compressed, which is not read");
    if (length > bytes.size() - start) continue;
    const std::string_view rest = bytes.substr(start + length);
    if (rest.empty() || rest.starts_with(padding_tag)) return length;
  }
  fail("the file ends early, or has no little-endian pixels");
}

/// VTK puts a slice's last row first.
AnyArray rows_reversed(const AnyArray& values, Id rows) {
  const AnyArray result(values.type(), values.size());
  const Id width = values.bytes().size() / rows;
  const std::byte* source = values.bytes().read(cpu());
  std::byte* target = bytes_for_writing(result);
  for (Id row = rows - 1; row >= 0; --row)
    target = std::copy_n(source + row * width, width, target);
  return result;
}

Dataset read_dicom(const InputFile& file) {
  check_transfer_syntax(file.bytes());
  const Id stored = pixel_bytes(file.bytes());
  VtkSession session(Warnings::fail);
  const vtkNew<vtkDICOMImageReader> reader;
  const Id declared = inform(session, reader, file) * reader->GetBitsAllocated() / 8;
  if (reader->GetBitsAllocated() != 8 && reader->GetBitsAllocated() != 16) {
    fail("pixels of {} bits are not read", reader->GetBitsAllocated());
  }
  if (stored != declared + declared % 2) {
    fail("there are {} bytes of pixels, but one slice has {}", stored, declared);
  }
  Dataset slice = read_image(session, reader);
  Image& image = image_of(slice);
  slice.point_fields[0].values = rows_reversed(slice.point_fields[0].values, image.extent.size[1]);
  std::array<Vector, 3> axes{};
  std::copy_n(reader->GetImageOrientationPatient(), 3, axes[0].begin());
  std::copy_n(reader->GetImageOrientationPatient() + 3, 3, axes[1].begin());
  vtkMath::Cross(axes[0].data(), axes[1].data(), axes[2].data());
  if (vtkMath::Norm(axes[2].data()) > 0.5) {
    for (int entry = 0; entry < 9; ++entry) image.direction[entry] = axes[entry % 3][entry / 3];
  }
  std::copy_n(reader->GetImagePositionPatient(), 3, image.origin.begin());
  return slice;
}

/// Sorts the slices along their normal, and makes the first one's third axis lead to the next.
void line_up(std::vector<Dataset>& slices) {
  const auto direction = image_of(slices[0]).direction;
  const Vector normal{direction[2], direction[5], direction[8]};
  const auto origin = [](const Dataset& slice) { return std::get<Image>(slice.geometry).origin; };
  const auto height = [&](const Dataset& slice) {
    const double along = vtkMath::Dot(origin(slice).data(), normal.data());
    return std::isfinite(along) ? along : 0;
  };
  std::ranges::stable_sort(slices, {}, height);
  Vector step{};
  vtkMath::Subtract(origin(slices.back()).data(), origin(slices[0]).data(), step.data());
  vtkMath::MultiplyScalar(step.data(), 1.0 / static_cast<double>(slices.size() - 1));
  Image& image = image_of(slices[0]);
  set_axis(image, 2, step);
  for (std::size_t index = 0; index < slices.size(); ++index) {
    const Vector expected = image.position({0, 0, static_cast<double>(index)});
    const double squared =
        vtkMath::Distance2BetweenPoints(expected.data(), origin(slices[index]).data());
    constexpr double tolerance = 0.1;
    if (!(std::sqrt(squared) < tolerance * image.spacing[2])) {
      fail("the slices are not evenly spaced: one is missing, or they are of several series");
    }
  }
}

Dataset stack(std::vector<Dataset> slices) {
  Dataset volume = slices[0];
  auto& size = image_of(volume).extent.size;
  size[2] = 0;
  std::vector<AnyArray> values;
  for (Dataset& slice : slices) {
    const auto& own = image_of(slice).extent.size;
    if (own[0] != size[0] || own[1] != size[1] ||
        slice.point_fields[0].components != volume.point_fields[0].components) {
      fail("the slices differ in size or in components: {} x {} and {} x {}", size[0], size[1],
           own[0], own[1]);
    }
    size[2] += own[2];
    values.push_back(std::move(slice.point_fields[0].values));
  }
  volume.point_fields[0].values = concatenate(std::move(values));
  return volume;
}

}  // namespace

Dataset read_scan(VtkFormat format, const std::vector<fs::path>& files) {
  const auto read = format == VtkFormat::nifti  ? read_nifti
                    : format == VtkFormat::tiff ? read_tiff
                                                : read_dicom;
  if (files.size() == 1) return InputFile(files[0]).read(read);
  const Step step("read slices", files.size());
  std::vector<Dataset> slices;
  for (const fs::path& file : files) {
    slices.push_back(in_file(file.filename(), [&] { return InputFile(file).read(read); }));
    step.advance(1);
  }
  if (format == VtkFormat::dicom) line_up(slices);
  return stack(std::move(slices));
}

}  // namespace sluice::io
