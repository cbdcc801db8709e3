package loot_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

// Users hold states, receipts and seeds like these. But for explanations, a
// golden file that changes is a release that breaks them, so nothing renews one.
func golden(t *testing.T, name string, got []byte) []byte {
	t.Helper()
	want, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got), name)
	return want
}

func goldenSet(t testing.TB) *loot.Set {
	t.Helper()
	set, err := lootfile.Load("testdata/rules.yaml")
	require.NoError(t, err)
	return set
}

func boxesSet(t testing.TB) *loot.Set {
	t.Helper()
	set, err := lootfile.Load("testdata/rules-boxes.yaml")
	require.NoError(t, err)
	return set
}

func TestGoldenRolls(t *testing.T) {
	golden(t, "rolls.txt", seededRolls(goldenSet(t)))
	golden(t, "rolls-boxes.txt", seededRolls(boxesSet(t)))
}

func seededRolls(set *loot.Set) []byte {
	var out strings.Builder
	fmt.Fprintln(&out, set.Fingerprint())
	for _, src := range []rand.Source{alias.NewRand(2026), rand.NewChaCha8([32]byte{1})} {
		var state loot.State
		for _, name := range set.Tables() {
			r, rest := must(set.Roller(name)), sha256.New()
			for i := range 500 {
				if drops := must(r.Roll(nil, src, nil, &state)); i < 5 {
					fmt.Fprintln(&out, name, drops)
				} else {
					fmt.Fprintln(rest, drops)
				}
			}
			fmt.Fprintf(&out, "%s then %.8x %s\n", name, rest.Sum(nil), must(json.Marshal(state)))
		}
	}
	return []byte(out.String())
}

func TestGoldenState(t *testing.T) {
	counters := map[string]int64{"mount": 41, "传说": 300, "old": math.MaxInt64}
	var fromJSON, fromBinary loot.State
	require.NoError(t, json.Unmarshal(golden(t, "state-v1.json", must(json.Marshal(stateOf(counters)))), &fromJSON))
	require.NoError(t, fromBinary.UnmarshalBinary(golden(t, "state-v1.bin", must(stateOf(counters).MarshalBinary()))))
	assert.Equal(t, counters, maps.Collect(fromJSON.All()))
	assert.Equal(t, counters, maps.Collect(fromBinary.All()))
}

func TestGoldenReceipts(t *testing.T) {
	set, src := goldenSet(t), rand.NewChaCha8([32]byte{2})
	state, vars := stateOf(map[string]int64{"mount": 14, "crit": 2, "retired": 9}), set.NewVars()
	require.NoError(t, vars.Set("luck", loot.Number(1.0/3)))
	var made []*loot.Receipt
	for _, name := range []string{"boss", "cave", "hoard", "pull"} {
		made = append(made, must(must(set.Roller(name)).Record(src, vars, state)))
	}
	goldenReceipts(t, set, made, "receipts-v1.json", "explanation.txt")
}

func TestGoldenBoxes(t *testing.T) {
	set, src := boxesSet(t), rand.NewChaCha8([32]byte{3})
	var state, fromJSON, fromBinary loot.State
	require.NoError(t, json.Unmarshal([]byte(`{"version":2,"pity":{"传说":3},"boxes":{"spring":[{"item":"egg","count":"1","taken":300}]}}`), &state))
	var made []*loot.Receipt
	for _, name := range []string{"skeleton", "ten_pull", "ten_pull", "bag", "bag", "daily", "daily"} {
		made = append(made, must(must(set.Roller(name)).Record(src, nil, &state)))
	}
	goldenReceipts(t, set, made, "receipts-boxes.json", "explanation-boxes.txt")

	require.NoError(t, json.Unmarshal(golden(t, "state-v2.json", must(json.Marshal(state))), &fromJSON))
	require.NoError(t, fromBinary.UnmarshalBinary(golden(t, "state-v2.bin", must(state.MarshalBinary()))))
	for _, read := range []*loot.State{&fromJSON, &fromBinary} {
		assert.Equal(t, saved(&state), saved(read))
		assert.Equal(t, must(set.Box("summer", &state)), must(set.Box("summer", read)))
	}
}

func goldenReceipts(t *testing.T, set *loot.Set, made []*loot.Receipt, receipts, explanations string) {
	t.Helper()
	var stored []loot.Receipt
	require.NoError(t, json.Unmarshal(golden(t, receipts, must(json.MarshalIndent(made, "", " "))), &stored))
	var explained strings.Builder
	for i := range stored {
		drops, _, err := set.Replay(&stored[i])
		require.NoError(t, err)
		assert.Equal(t, made[i].Drops, drops)
		explained.WriteString(must(set.Explain(&stored[i])).String())
	}
	golden(t, explanations, []byte(explained.String()))
}
