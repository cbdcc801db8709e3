//go:build cpeers

#include <absl/random/discrete_distribution.h>
#include <gsl/gsl_randist.h>

#include <cstdint>

namespace {

// Both libraries get xoshiro256++, which is faster than their own generators.
struct Xoshiro {
  using result_type = uint64_t;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }
  static uint64_t rotate(uint64_t x, int by) { return x << by | x >> (64 - by); }

  uint64_t operator()() {
    const uint64_t out = rotate(a + d, 23) + a, shifted = b << 17;
    c ^= a, d ^= b, b ^= c, a ^= d, c ^= shifted, d = rotate(d, 45);
    return out;
  }

  uint64_t a = 0x243f6a8885a308d3, b = 0x13198a2e03707344, c = 0xa4093822299f31d0, d = 0x082efa98ec4e6c89;
} generator;

const gsl_rng_type gsl_xoshiro = {
    "xoshiro256++", UINT64_MAX, 0, sizeof(Xoshiro), nullptr,
    [](void *state) -> unsigned long { return (*static_cast<Xoshiro *>(state))(); },
    [](void *state) { return ((*static_cast<Xoshiro *>(state))() >> 11) * 0x1p-53; },
};

using Abseil = absl::discrete_distribution<int>;

}  // namespace

extern "C" {

void *abseil_new(const double *weights, size_t n) { return new Abseil(weights, weights + n); }

void abseil_fill(void *table, intptr_t *dst, size_t n) {
  Xoshiro local = generator;  // in registers
  for (size_t i = 0; i < n; i++) dst[i] = (*static_cast<Abseil *>(table))(local);
  generator = local;
}

void *gsl_new(const double *weights, size_t n) { return gsl_ran_discrete_preproc(n, weights); }

void gsl_fill(void *table, intptr_t *dst, size_t n) {
  const gsl_rng rng = {&gsl_xoshiro, &generator};
  for (size_t i = 0; i < n; i++) dst[i] = gsl_ran_discrete(&rng, static_cast<gsl_ran_discrete_t *>(table));
}
}
