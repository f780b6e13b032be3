template <typename T> __attribute__((device)) T square(T x) { return x * x; }

extern "C" __attribute__((global)) void fill(int *out, int x) {
  for (int i = 0; i < 3; i++)
    out[i] = square(x + i);
}
