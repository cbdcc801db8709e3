package jsonline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListsAreFilledIn(t *testing.T) {
	type value struct {
		Decoy string   `json:"decoy"`
		A     []int    `json:"a"`
		B     []string `json:"b"`
	}
	for _, n := range []int{0, 1, chunk, 2*chunk + 1} {
		whole := value{`"a":[]`, make([]int, n), []string{"<\u202e>"}}
		for i := range whole.A {
			whole.A[i] = i
		}
		var want, got strings.Builder
		require.NoError(t, Write(&want, whole))
		require.NoError(t, Write(&got, value{whole.Decoy, []int{}, []string{}}, ListOf("a", whole.A), ListOf("b", whole.B)))
		assert.Equal(t, want.String(), got.String())
		assert.True(t, strings.HasSuffix(got.String(), `"b":["<\u202e>"]}`+"\n"))
	}
}
