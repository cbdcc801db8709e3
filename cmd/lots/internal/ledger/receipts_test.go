package ledger

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

// No line of noise costs a reader the receipts after it, unless it opens an array.
func FuzzReader(f *testing.F) {
	const receipt = `{"version":1,"fingerprint":"f","table":"sound","vars":{"x":1},"state":{"version":1,"pity":{"p":3}},` +
		`"words":["0000000000000001"],"drops":[{"item":"a","count":1}]}`
	other := strings.Replace(receipt, "sound", "t", 1)
	for _, noise := range []string{other, other[:70], "[" + other + "]", "[INFO] started", `{"a":`, "]", "null"} {
		f.Add(noise)
	}
	f.Fuzz(func(t *testing.T, noise string) {
		log := receipt + "\n" + strings.ReplaceAll(noise, "sound", "") + "\n" + receipt + "\n" + receipt
		rr, sound := NewReader(strings.NewReader(log)), 0
		for range len(log) {
			r, err := rr.Next()
			if err == nil && r.Table == "sound" {
				sound++
			}
			if errors.Is(err, io.EOF) || err != nil && !errors.Is(err, loot.ErrBadReceipt) && !rr.SkipLine() {
				require.True(t, sound >= 3 || rr.inArray, "only %d were read", sound)
				return
			}
		}
		t.Fatal("the reader does not move on")
	})
}
