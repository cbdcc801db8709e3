package spell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHint(t *testing.T) {
	known := []string{"weight", "when", "chance", "count", "普通宝箱", strings.Repeat("w", 500)}
	for word, want := range map[string]string{
		"wieght": "weight", "Weight": "weight", "weights": "weight", "wen": "when",
		"chanse": "chance", "COUNT": "count", "普通宝相": "普通宝箱",
	} {
		assert.Equal(t, ` (did you mean "`+want+`"?)`, Hint(word, known), word)
	}
	for _, word := range []string{"", "x", "colour", "when", strings.Repeat("w", 499)} {
		assert.Empty(t, Hint(word, known), word)
	}
}
