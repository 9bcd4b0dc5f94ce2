name: sluice
channels: [conda-forge, nodefaults]
dependencies:
  # Toolchain. clang-tidy needs clang's own headers.
  - gxx_linux-64=14.4
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - clang=22.1
  - clang-tools=22.1.0
  # Libraries. VTK's CMake package needs zlib's.
  - vtk=9.7.0
  - qt6-main=6.11.1
  - mesalib=26.2
  - tbb-devel=2023.1
  - libhwy=1.4
  - cli11=2.7
  - fmt=12.1
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - libdeflate=1.25
  - lz4-c=1.10
  - fast_float=8.1
  - expat=2
  - liblzma-devel=5
  - zlib
  - mpich=5.0
  # The Python module, and packages.
  - python=3.12
  - numpy=2.5
  - nanobind=2.12
  - scikit-build-core
  - pip
  - rattler-build
  # Tests.
  - gtest=1.17
  - pyvista=0.49
  - pytest=9.1
  - meshio=5.3
  - h5py
  - ruff=0.16
  - mypy=1.20
