c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
# `--variant cuda_compiler_version=None` leaves the cuda device out.
cuda_compiler: [cuda-nvcc]
cuda_compiler_version: ["13.0"]
# Later GPUs compile the last one's PTX when they first run it.
cuda_architectures: ["80-real;90"]
