//! Two-way tables of builtins, and Itanium mangling.
