// Package kerneltest helps to test every kernel.
package kerneltest

import (
	"testing"

	"github.com/alias/alias/internal/kernel"
)

// Each runs a test on each kernel that this CPU has.
func Each(t *testing.T, test func(t *testing.T)) {
	for _, id := range kernel.Available {
		kernel.With(id, func() { t.Run(id.String(), test) })
	}
}
