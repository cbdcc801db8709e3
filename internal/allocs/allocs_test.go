package allocs

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

var escaped *[64]byte

func TestAnAllocationThatDoesNotRecurIsCounted(t *testing.T) {
	assert.Equal(t, 1, Count(func() func() {
		calls := 0
		return func() {
			if calls++; calls == 2 {
				escaped = new([64]byte)
			}
		}
	}))
}

func TestAnAllocationInOneTrialIsNotCounted(t *testing.T) {
	trials := 0
	assert.Zero(t, Count(func() func() {
		trials++
		return func() {
			if trials == 1 {
				escaped = new([64]byte)
			}
		}
	}))
}
