//! How the shared library is linked.

fn main() {
    // The number is `LLVM_SPIRV_RS_ABI_VERSION`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libllvm_spirv_rs.so.1");
    // LLVM never frees its registries, and a host's signal handler may keep the address of ours. So `dlclose` leaves
    // the library in place, and the next `dlopen` finds it as it was.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
