//go:build cpeers

// Package cpeers runs the alias samplers of Abseil and GSL, a batch a cgo call.
// It needs Debian's libabsl-dev and libgsl-dev. The tables are never freed.
package cpeers

/*
#cgo CXXFLAGS: -O3 -march=native -std=c++17
#cgo LDFLAGS: -labsl_random_distributions -lgsl -lgslcblas -lm
#include <stddef.h>
#include <stdint.h>

void *abseil_new(const double *weights, size_t n);
void abseil_fill(void *table, intptr_t *dst, size_t n);
void *gsl_new(const double *weights, size_t n);
void gsl_fill(void *table, intptr_t *dst, size_t n);
*/
import "C"

import "unsafe"

// Abseil returns a function that fills a batch from absl::discrete_distribution.
func Abseil(weights []float64) func(dst []int) {
	table := C.abseil_new((*C.double)(&weights[0]), C.size_t(len(weights)))
	return func(dst []int) { C.abseil_fill(table, (*C.intptr_t)(unsafe.Pointer(&dst[0])), C.size_t(len(dst))) }
}

// GSL returns a function that fills a batch from gsl_ran_discrete.
func GSL(weights []float64) func(dst []int) {
	table := C.gsl_new((*C.double)(&weights[0]), C.size_t(len(weights)))
	return func(dst []int) { C.gsl_fill(table, (*C.intptr_t)(unsafe.Pointer(&dst[0])), C.size_t(len(dst))) }
}
