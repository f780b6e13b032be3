//! SPIR-V words, instructions and assembly.
