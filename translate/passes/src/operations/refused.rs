//! The intrinsics that have no translation.

use super::table::{Row, Rule};

const EXCEPTIONS: Rule = Rule::Refused("a device has no exceptions");
const RUNTIME: Rule = Rule::Refused("it needs a language's run-time system");
const INSTRUMENTATION: Rule = Rule::Refused("it needs a sanitiser's or a profiler's run-time system");
const MACHINE: Rule = Rule::Refused("a device gives no access to the machine's stack, registers or code");
const ENVIRONMENT: Rule = Rule::Refused("a device's floating-point environment is fixed");
const VARIADIC: Rule = Rule::Refused("a device has no variadic functions");
const SCALABLE: Rule = Rule::Refused("a device has no scalable vectors");
const LINK_TIME: Rule = Rule::Refused("link-time optimisation must remove it first");
const BACK_END: Rule = Rule::Refused("it is private to other targets' code generators");
const LOGICAL: Rule = Rule::Refused("it is for targets whose pointers have no addresses");
const SMALL_FLOATS: Rule = Rule::Refused("floating-point formats below 16 bits are not supported");

pub const ROWS: &[Row] = &[
    ("structured.*", LOGICAL),
    ("convert.from.arbitrary.fp", SMALL_FLOATS),
    ("convert.to.arbitrary.fp", SMALL_FLOATS),
    ("cond.loop", BACK_END),
    ("eh.*", EXCEPTIONS),
    ("seh.*", EXCEPTIONS),
    ("callbr.landingpad", EXCEPTIONS),
    ("coro.*", RUNTIME),
    ("objc.*", RUNTIME),
    ("swift.*", RUNTIME),
    ("gcread", RUNTIME),
    ("gcroot", RUNTIME),
    ("gcwrite", RUNTIME),
    ("experimental.gc.*", RUNTIME),
    ("experimental.deoptimize", RUNTIME),
    ("experimental.guard", RUNTIME),
    ("experimental.patchpoint", RUNTIME),
    ("experimental.patchpoint.void", RUNTIME),
    ("experimental.stackmap", RUNTIME),
    ("memcpy.element.unordered.atomic", RUNTIME),
    ("memmove.element.unordered.atomic", RUNTIME),
    ("memset.element.unordered.atomic", RUNTIME),
    ("alloc.token.id", INSTRUMENTATION),
    ("asan.*", INSTRUMENTATION),
    ("hwasan.*", INSTRUMENTATION),
    ("instrprof.*", INSTRUMENTATION),
    ("xray.*", INSTRUMENTATION),
    ("stackguard", INSTRUMENTATION),
    ("stackprotector", INSTRUMENTATION),
    ("addressofreturnaddress", MACHINE),
    ("adjust.trampoline", MACHINE),
    ("init.trampoline", MACHINE),
    ("call.preallocated.*", MACHINE),
    ("clear_cache", MACHINE),
    ("localaddress", MACHINE),
    ("localescape", MACHINE),
    ("localrecover", MACHINE),
    ("protected.field.ptr", MACHINE),
    ("ptrauth.*", MACHINE),
    ("read_register", MACHINE),
    ("read_volatile_register", MACHINE),
    ("write_register", MACHINE),
    ("write_volatile_register", MACHINE),
    ("readcyclecounter", MACHINE),
    ("readsteadycounter", MACHINE),
    ("sponentry", MACHINE),
    ("stackaddress", MACHINE),
    ("thread.pointer", MACHINE),
    ("get.fpenv", ENVIRONMENT),
    ("get.fpmode", ENVIRONMENT),
    ("set.fpenv", ENVIRONMENT),
    ("set.fpmode", ENVIRONMENT),
    ("set.rounding", ENVIRONMENT),
    ("va_start", VARIADIC),
    ("va_copy", VARIADIC),
    ("va_end", VARIADIC),
    ("vscale", SCALABLE),
    ("icall.branch.funnel", LINK_TIME),
    ("public.type.test", LINK_TIME),
    ("type.*", LINK_TIME),
    ("loop.decrement", BACK_END),
    ("loop.decrement.reg", BACK_END),
    ("set.loop.iterations", BACK_END),
    ("start.loop.iterations", BACK_END),
    ("test.set.loop.iterations", BACK_END),
    ("test.start.loop.iterations", BACK_END),
    ("preserve.array.access.index", BACK_END),
    ("preserve.struct.access.index", BACK_END),
    ("preserve.union.access.index", BACK_END),
];
