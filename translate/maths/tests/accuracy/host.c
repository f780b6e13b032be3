// The half of the tests that needs C: the oracle, which is the C library in `long double`, and the model of a device.
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdint.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the oracle must be more precise than double");

// The oracle.

struct answer {
  double nearest;
  // How far the result under test is from the truth, in units of the truth's last place.
  double ulps;
};

static struct answer judge(long double truth, double result, int is_float) {
  int precision = is_float ? FLT_MANT_DIG : DBL_MANT_DIG, top = is_float ? FLT_MAX_EXP : DBL_MAX_EXP;
  int exponent = fmin(fmax(ilogbl(truth), 2 - top), top - 1);
  long double value = isinf(result) ? copysignl(ldexpl(1, top), result) : result;
  double ulps = ldexpl(fabsl(value - truth), precision - 1 - exponent);
  return (struct answer){is_float ? (float)truth : (double)truth, ulps};
}

static long double parity(long double x) { return fmodl(rintl(x), 2) == 0 ? 1 : -1; }

static long double sin_pi(long double x) {
  return isfinite(x) && x == rintl(x) ? copysignl(0, x) : parity(x) * sinl(M_PIl * (x - rintl(x)));
}

static long double cos_pi(long double x) { return parity(x) * sinl(M_PIl * (0.5L - fabsl(x - rintl(x)))) + 0.0L; }

static long double nth_root(long double x, int n) {
  long double root = powl(fabsl(x), 1.0L / n);
  return n % 2 ? copysignl(root, x) : n == 0 || x < 0 ? NAN : root;
}

#define ORACLE(name, truth)                                                                                            \
  struct answer oracle_##name(double a, double b, double c, double result, int is_float) {                             \
    long double x = a, y = b;                                                                                          \
    return judge(truth, result, is_float);                                                                             \
  }
#define UNARY(name) ORACLE(name, name##l(x))
#define BINARY(name) ORACLE(name, name##l(x, y))

// These round once, in the format under test.
ORACLE(divide, is_float ? (float)a / (float)b : a / b)
ORACLE(sqrt, is_float ? sqrtf(a) : sqrt(a))
ORACLE(fma, is_float ? fmaf(a, b, c) : fma(a, b, c))
ORACLE(ldexp, is_float ? ldexpf(a, b) : ldexp(a, b))
ORACLE(fdim, is_float ? fdimf(a, b) : fdim(a, b))
ORACLE(remainder, remainderl(x, y) == 0 ? copysignl(0, x) : remainderl(x, y))
ORACLE(ilogb, x == 0 ? INT32_MIN : isfinite(x) ? ilogbl(x) : INT32_MAX)
ORACLE(sinpi, sin_pi(x))
ORACLE(cospi, cos_pi(x))
ORACLE(rsqrt, 1 / sqrtl(x))
ORACLE(pown, powl(x, y))
ORACLE(rootn, nth_root(x, y))
BINARY(atan2) BINARY(fmod) BINARY(hypot) BINARY(pow)
UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(cos) UNARY(cosh)
UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(lgamma) UNARY(log) UNARY(log2)
UNARY(log10) UNARY(log1p) UNARY(logb) UNARY(sin) UNARY(sinh) UNARY(tan) UNARY(tanh) UNARY(tgamma)

// The device.

struct device {
  int flushes;
  // Out of 4, how often a multiply-add is fused.
  int fusion;
  int is_sloppy;
};

static _Thread_local struct device device;
static _Thread_local uint64_t noise;

static unsigned random_below(unsigned limit) {
  noise = noise * 6364136223846793005u + 1442695040888963407u;
  return (noise >> 33) % limit;
}

// Two times in three, the error is the largest allowed.
static double perturb(double exact, double ulps) {
  if (!device.is_sloppy)
    return exact;
  unsigned choice = random_below(3);
  double share = choice == 0 ? -1 : choice == 1 ? 1 : random_below(2001) / 1000.0 - 1;
  return exact + ldexp(share * ulps, ilogb(exact) - (FLT_MANT_DIG - 1));
}

// What an estimate gives outside its domain.
static const double NONSENSE = 12345;

double divide_f64(double x, double y) {
  return fabs(y) >= 0x1p-126 && fabs(y) <= 0x1p126 ? perturb(x / y, 2.5) : NONSENSE;
}
double sqrt_f64(double x) { return x >= FLT_MIN && x <= FLT_MAX ? perturb(sqrt(x), 5) : NONSENSE; }
double fmuladd_f64(double a, double b, double c) { return random_below(4) < device.fusion ? fma(a, b, c) : a * b + c; }
float divide_f32(float x, float y) { return divide_f64(x, y); }
float sqrt_f32(float x) { return sqrt_f64(x); }
float fmuladd_f32(float a, float b, float c) { return random_below(4) < device.fusion ? fmaf(a, b, c) : a * b + c; }

static void set_flushing(int on) {
#if defined __x86_64__
  unsigned bits = 0x8040, others = __builtin_ia32_stmxcsr() & ~bits;
  __builtin_ia32_ldmxcsr(on ? others | bits : others);
#elif defined __aarch64__
  uint64_t bit = 1 << 24, control;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  __asm__ volatile("msr fpcr, %0" : : "r"(on ? control | bit : control & ~bit));
#else
#error "no way to flush subnormal numbers on this processor"
#endif
}

uint64_t run(uint64_t (*function)(uint64_t, uint64_t, uint64_t), const uint64_t *arguments, struct device model) {
  device = model;
  set_flushing(device.flushes);
  uint64_t result = function(arguments[0], arguments[1], arguments[2]);
  set_flushing(0);
  return result;
}
