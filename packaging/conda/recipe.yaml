package:
  name: sluice
  version: 0.1.0

source:
  path: ../..

build:
  script:
    env:
      # With ccache named here, a second build is quick.
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
    content:
      - >-
        cmake $CMAKE_ARGS -S . -B build -G Ninja
        -DCMAKE_INSTALL_PREFIX="$PREFIX" -DPython_EXECUTABLE="$PYTHON"
        -DSLUICE_BUILD_TESTS=OFF -DSLUICE_WITH_KOKKOS=OFF
        -DSLUICE_WITH_CUDA=${{ "OFF" if cuda_compiler_version == "None" else "ON" }}
        -DCMAKE_CUDA_ARCHITECTURES="${{ cuda_architectures }}"
      - cmake --build build --parallel "$CPU_COUNT"
      - cmake --install build --strip

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - if: cuda_compiler_version != "None"
      then: ${{ compiler('cuda') }}
    - cmake >=3.25
    - ninja
  host:
    - cli11 2.7.*
    - expat 2.*
    - fast_float 8.*
    - fmt 12.*
    - libdeflate 1.*
    - libhwy 1.4.*
    - liblzma-devel 5.*
    - lz4-c 1.10.*
    - mpich 5.*
    - nanobind 2.*
    - nlohmann_json 3.*
    - python 3.12.*
    - qt6-main 6.11.*
    - tbb-devel 2023.*
    - tomlplusplus 3.3.*
    - vtk 9.7.*
    - zlib
    # Linked through VTK's targets. Builds of one VTK differ in these, so each needs its own pin.
    - hdf5
    - libnetcdf
    - libtiff
    - if: cuda_compiler_version != "None"
      then: cuda-nvtx-dev ${{ cuda_compiler_version }}.*
  run:
    - numpy >=2
    - python
  ignore_run_exports:
    # The CUDA runtime is linked statically, so one package serves machines with and without a GPU.
    from_package:
      - cuda-nvcc_linux-64
      - cuda-nvtx-dev

tests:
  - script:
      - test "$(sluice --version)" = "sluice $PKG_VERSION"
      - sluice generate --size 16 ! contour -o surface.vtkhdf
      - python -c "import sluice; assert sluice.read('surface.vtkhdf').to_vtk().GetNumberOfCells()"

about:
  summary: Fast visualization filters
  license: BSD-3-Clause
  license_file: LICENSE
