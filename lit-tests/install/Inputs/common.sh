# shellcheck shell=bash
# Moves a test to an empty folder outside the checkout, and has the checks that every way of installing must pass.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
set -x

fails() { if "$@"; then return 1; fi; }

# check_programs FOLDER: they translate with nothing in their environment, and load nothing of LLVM's.
check_programs() {
  local bare=(env --ignore-environment LD_DEBUG=files LD_DEBUG_OUTPUT="$work/loaded")
  cp "$checkout/examples/saxpy.ll" .
  "${bare[@]}" "$1/llvm-spirv-rs" saxpy.ll -o saxpy.spv
  spirv-val saxpy.spv
  "${bare[@]}" "$1/llvm-spirv-rs" -r saxpy.spv -o back.bc
  opt -passes=verify -S back.bc | grep 'define spir_kernel void @saxpy'
  "${bare[@]}" "$1/llvm-ptx-rs" saxpy.spv --arch sm_80 --backend llvm -o saxpy.ptx
  "$CUDA_HOME/bin/ptxas" --gpu-name sm_80 --entry saxpy saxpy.ptx -o saxpy.cubin
  grep --quiet 'file=libc\.so' loaded.*
  fails grep -E 'file=\S*lib(LLVM|Polly|clang|z3)' loaded.*
}

# check_link FOLDER: clang, which knows only the name llvm-spirv, translates through the link there.
check_link() {
  PATH=$1:$PATH clang -v -x hip -nogpulib -nogpuinc --offload=spirv64 --offload-device-only --no-gpu-bundle-output -O2 \
    -c "$checkout/lit-tests/clients/Inputs/fill.hip" -o linked.spv 2>clang.log
  grep --fixed-strings "$1/llvm-spirv" clang.log
  spirv-val linked.spv
}

# check_help_files SHARE ZSH-FOLDER: man finds the pages, and each shell completes a flag's value.
check_help_files() {
  MANPATH=$1/man man llvm-spirv-rs | grep -e --spirv-max-version
  MANPATH=$1/man man llvm-ptx-rs | grep -e --arch
  (
    # shellcheck source=/dev/null
    source "$1/bash-completion/completions/llvm-spirv-rs"
    COMP_WORDS=(llvm-spirv-rs --spirv-target-env CL2) COMP_CWORD=2
    "$(complete -p llvm-spirv-rs | grep -oP -- '-F \K\S+')" llvm-spirv-rs CL2 --spirv-target-env
    [[ ${COMPREPLY[*]} == CL2.0 ]]
  )
  HOME=$work XDG_DATA_DIRS=$1 fish --command "set PATH '$1/../bin' \$PATH; complete -C 'llvm-spirv-rs --spirv-target-env CL2'" | grep -x CL2.0
  timeout 60 zsh -f "$checkout/lit-tests/install/Inputs/complete.zsh" "$1/zsh/$2" 'llvm-spirv-rs --spirv-target-env=CL2' | grep -a =CL2.0
}

# check_licences FOLDER: there is one for each crate that cargo says is linked, and for what is not a crate.
check_licences() {
  local crate
  cargo tree --locked --manifest-path "$checkout/Cargo.toml" -p llvm-spirv-rs -p cargo-kernels \
    --edges normal,no-proc-macro --prefix none --no-dedupe | sed -n 's/^\(\S*\) v\(\S*\)$/\1-\2/p' | sort -u >crates
  grep '^clap-' crates
  while read -r crate; do grep --recursive --quiet . "$1/licences/$crate"; done <crates
  grep --quiet 'LLVM Exceptions' "$1"/licences/llvm-"$LLVM_MAJOR"-dev-*/copyright
  grep --quiet 'TERMS AND CONDITIONS' "$1"/licences/llvm-"$LLVM_MAJOR"-dev-*/Apache-2.0
  grep --quiet 'GCC RUNTIME LIBRARY EXCEPTION' "$1"/licences/libstdc++-*/copyright
  grep --quiet 'Rust Standard Library' "$1"/licences/rust-std-*/COPYRIGHT-library.html
  grep "^llvm-$LLVM_MAJOR-dev " "$1/copyright"
}
