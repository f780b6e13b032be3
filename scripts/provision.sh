# shellcheck shell=bash
# Sourced by the other scripts. Each `need_*` function installs only what is missing, says so on
# standard error, and exports where the tools are.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export LLVM_SPIRV_TOOLS=${LLVM_SPIRV_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/llvm-spirv-rs}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

say() { echo "==> $*" >&2; }

die() {
  echo "error: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_update() {
  [[ ${apt_is_current-} ]] || as_root apt-get update -qq >&2
  apt_is_current=yes
}

apt_offers() {
  apt_update
  apt-cache show "$1" 2>/dev/null | grep '^Filename:' >/dev/null
}

is_installed() { [[ $(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

need_packages() {
  local package missing=()
  command -v apt-get >/dev/null || die "this script needs Debian or Ubuntu; elsewhere install the equivalents of: $*"
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  apt_update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Like need_packages, but turns to the LLVM project's own archive if the distribution lacks the chosen LLVM.
need_llvm_packages() {
  if ! is_installed "$1" && ! apt_offers "$1"; then
    local codename key=/usr/share/keyrings/apt.llvm.org.asc
    # shellcheck source=/dev/null
    codename=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
    say "$codename has no $1: adding apt.llvm.org as /etc/apt/sources.list.d/llvm-$LLVM_MAJOR.list"
    need_packages ca-certificates curl
    as_root curl -fsS -o "$key" https://apt.llvm.org/llvm-snapshot.gpg.key
    echo "deb [signed-by=$key] https://apt.llvm.org/$codename/ llvm-toolchain-$codename-$LLVM_MAJOR main" |
      as_root tee "/etc/apt/sources.list.d/llvm-$LLVM_MAJOR.list" >/dev/null
    apt_is_current=
  fi
  need_packages "$@"
}

# need_python_package REQUIREMENT: pip puts it in a virtual environment of our own.
need_python_package() {
  local venv=$LLVM_SPIRV_TOOLS/python
  [[ ! -e $venv/installed-$1 ]] || return 0
  need_packages ca-certificates python3-venv
  say "installing from PyPI into $venv: $1"
  [[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv "$venv"
  "$venv/bin/pip" install -q "$1" >&2
  touch "$venv/installed-$1"
}

# need_conda_packages NAME SPEC...: a conda-forge environment in $LLVM_SPIRV_TOOLS/NAME.
need_conda_packages() {
  local prefix=$LLVM_SPIRV_TOOLS/$1 spec absent=
  shift
  for spec; do compgen -G "$prefix/conda-meta/${spec/=/-}*.json" >/dev/null || absent=yes; done
  [[ $absent || -e $prefix.partial ]] || return 0
  need_python_package py-rattler==0.30.0
  say "installing from conda-forge into $prefix: $*"
  touch "$prefix.partial"
  RATTLER_CACHE_DIR=$LLVM_SPIRV_TOOLS/downloads \
    "$LLVM_SPIRV_TOOLS/python/bin/python" "$root/scripts/conda_install.py" "$prefix" "$@" >&2
  rm "$prefix.partial"
}

# need_cargo_program NAME VERSION [FLAG...]: from crates.io, unless some version is on the path.
need_cargo_program() {
  export PATH=$PATH:$LLVM_SPIRV_TOOLS/cargo/bin
  ! command -v "$1" >/dev/null || return 0
  say "installing from crates.io into $LLVM_SPIRV_TOOLS/cargo: $1 $2"
  cargo install --locked --root "$LLVM_SPIRV_TOOLS/cargo" "$1@$2" "${@:3}" >&2
}

# Sets LLVM_MAJOR, unless the caller has, and the flags that make cargo build for it. `cargo kernels` reads rustc's
# bitcode, so that LLVM must be no newer than ours.
choose_llvm() {
  local of_rustc reason="LLVM_MAJOR says so"
  if [[ ! ${LLVM_MAJOR-} ]]; then
    of_rustc=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
    LLVM_MAJOR=$((of_rustc > 22 ? of_rustc : 22)) reason="rustc has LLVM $of_rustc"
  fi
  [[ $LLVM_MAJOR =~ ^[1-9][0-9]*$ && $LLVM_MAJOR -ge 21 ]] || die "LLVM_MAJOR must be 21 or more"
  # A later major is built with the latest bindings.
  llvm_bindings=$((LLVM_MAJOR > 23 ? 23 : LLVM_MAJOR)) llvm_features=()
  ((llvm_bindings == 22)) || llvm_features=(--features "llvm$llvm_bindings")
  [[ ${LLVM_PREFIX-} ]] || say "using LLVM $LLVM_MAJOR: $reason"
  export LLVM_MAJOR
}

need_build_tools() {
  command -v cargo >/dev/null || die "cargo is not on PATH: install Rust from https://rustup.rs"
  choose_llvm
  local setting=LLVM_SYS_${llvm_bindings}1_PREFIX usual=/usr/lib/llvm-$LLVM_MAJOR
  LLVM_PREFIX=${!setting:-$("llvm-config-$LLVM_MAJOR" --prefix 2>/dev/null || echo "$usual")}
  export LLVM_PREFIX "$setting=$LLVM_PREFIX"
  # Debian's llvm-config comes without the headers and static libraries that it names.
  if [[ $LLVM_PREFIX == "$usual" ]]; then need_llvm_packages "llvm-$LLVM_MAJOR-dev" "libpolly-$LLVM_MAJOR-dev"; fi
  [[ $("$LLVM_PREFIX/bin/llvm-config" --version) == "$LLVM_MAJOR".* ]] || die "$setting is not an LLVM $LLVM_MAJOR"
  need_packages g++ libffi-dev libxml2-dev libzstd-dev zlib1g-dev
}

need_libclc() {
  local version
  [[ ! -e /usr/lib/clc/spirv64-mesa3d-.spv ]] || return 0
  for version in {15..22}; do
    if apt_offers "libclc-$version"; then
      need_packages "libclc-$version"
      return
    fi
  done
  die "the distribution has no libclc package"
}

# need_cuda_toolkit VERSION: libNVVM, libdevice and ptxas. They need no GPU.
need_cuda_toolkit() {
  need_conda_packages "cuda-$1" "cuda-nvvm-impl=$1" "cuda-nvcc-tools=$1"
  export CUDA_HOME=$LLVM_SPIRV_TOOLS/cuda-$1
}

# need_nvcc VERSION: with the headers that it includes. Its folder is apart, so that the product is tested without them.
need_nvcc() {
  need_conda_packages "nvcc-$1" "cuda-nvcc-tools=$1" "cuda-nvcc-dev_linux-64=$1" "cuda-cudart-dev_linux-64=$1" "cuda-nvvm-impl=$1"
  export NVCC_HOME=$LLVM_SPIRV_TOOLS/nvcc-$1
  # clang expects NVIDIA's own layout.
  [[ -e $NVCC_HOME/include/cuda.h ]] || ln -sfnr "$NVCC_HOME"/targets/*/include "$NVCC_HOME/include"
}

# need_nvdisasm VERSION
need_nvdisasm() {
  need_conda_packages "nvdisasm-$1" "cuda-nvdisasm=$1"
  export PATH=$PATH:$LLVM_SPIRV_TOOLS/nvdisasm-$1/bin
}

# Links Rust programs for a glibc that is older than this machine's.
need_zig_linker() {
  need_python_package ziglang==0.17.0
  need_python_package cargo-zigbuild==0.24.0
}

# `core` for the GPU target: rustup's, or else its source, which `cargo kernels` compiles once.
need_gpu_core() {
  local version libraries
  version=$(rustc --version | cut -d' ' -f2) libraries=$(rustc --print sysroot)/lib/rustlib
  [[ -d $libraries/nvptx64-nvidia-cuda || -d $libraries/src ]] || need_conda_packages "rust-src-$version" "rust-src=$version"
}

need_pocl() {
  need_packages ocl-icd-libopencl1
  need_conda_packages pocl pocl-cpu=7.1
}

# Mesa's Vulkan driver for the CPU, with the loader, its headers, the validation layer and a GLSL compiler.
need_lavapipe() {
  need_conda_packages vulkan mesa-lavapipe=26.2.3 libvulkan-loader libvulkan-headers vulkan-validation-layers glslang
}

need_test_tools() {
  local tool
  need_build_tools
  for tool in lit FileCheck not opt llvm-reduce clang; do
    [[ -x $LLVM_PREFIX/bin/$tool ]] || need_llvm_packages "llvm-$LLVM_MAJOR"{-tools,} "clang-$LLVM_MAJOR"
  done
  export PATH=$LLVM_PREFIX/bin:/usr/lib/llvm-$LLVM_MAJOR/bin:$PATH
  need_packages csmith libcsmith-dev strace
  need_libclc
  need_gpu_core
  need_conda_packages intel intel-opencl-rt=2026.2 spirv-tools=2026.4
  need_pocl
  need_lavapipe
  need_cuda_toolkit "${CUDA_VERSION:-12.9}"
  need_nvcc "${CUDA_VERSION:-12.9}"
}

# Every script builds the one profile, so that LLVM is linked as few times as possible.
build() { cargo build --release --locked --manifest-path "$root/Cargo.toml" "${llvm_features[@]}" "$@"; }
