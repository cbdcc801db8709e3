package alias

import (
	"bytes"
	"encoding"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/alias/alias/internal/envelope"
)

type savable interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

func bytesOf(t *testing.T, value savable) []byte {
	t.Helper()
	data, err := value.MarshalBinary()
	require.NoError(t, err)
	return data
}

func TestLoadedTablesAreTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(10, 10))
	for name, weight := range families {
		for range 20 {
			weights := make([]float64, 1+r.IntN(1<<r.IntN(10)))
			for i := range weights {
				weights[i] = weight(r, i, len(weights))
			}
			if slices.Max(weights) > 0 {
				table, loaded := mustNew(t, weights), mustNew(t, varied(600))
				require.NoError(t, loaded.UnmarshalBinary(bytesOf(t, table)))
				require.Equal(t, table, loaded, name)
			}
		}
	}
}

func TestABuildersBankIsSavedWithoutItsGaps(t *testing.T) {
	bank, _ := testBank(t, 100, 3, 4)
	want, tables := bankOfRows(t, nil, varied(9), varied(4))
	builder := NewBankBuilder(bank)
	require.NoError(t, builder.Replace(0, nil))
	require.NoError(t, builder.Replace(1, tables[1]))
	data := bytesOf(t, builder.Bank())
	assert.Equal(t, bytesOf(t, want), data)
	var loaded Bank
	require.NoError(t, loaded.UnmarshalBinary(data))
	requireTables(t, &loaded, tables)
}

// A saveGame holds its parts by value, which encoders are likelier to get wrong.
type saveGame struct {
	Table   Table   `yaml:",omitempty"`
	Bank    Bank    `yaml:",omitempty"`
	Sampler Sampler `yaml:",omitempty"`
}

func newSaveGame(t *testing.T) saveGame {
	table := mustNew(t, []float64{1, 5, 0, 24, 70, 1e-50})
	bank, _ := bankOfRows(t, []int{6, 3, 1}, nil, []int{9}, []int{0, 0}, []int{0, 2, 0, 7, 1})
	sampler := table.Sampler(42)
	sampler.SampleBatch(make([]int, 21))
	return saveGame{*table, *bank, *sampler}
}

func (g *saveGame) draws() []int {
	items, which := make([]int, 30), []int{0, 1, 2, 3, 4, 0, 0, 4, 4, 4}
	g.Table.Fill(NewRand(1), items[:10])
	g.Bank.Fill(NewRand(2), items[10:20], which)
	g.Sampler.SampleBatch(items[20:])
	return items
}

var encoders = map[string]struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}{
	"json": {json.Marshal, json.Unmarshal},
	"xml":  {xml.Marshal, xml.Unmarshal},
	"yaml": {yaml.Marshal, yaml.Unmarshal},
	"gob": {
		func(v any) ([]byte, error) {
			var b bytes.Buffer
			err := gob.NewEncoder(&b).Encode(v)
			return b.Bytes(), err
		},
		func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) },
	},
}

func TestOnlyAZeroRandIsOmitted(t *testing.T) {
	type save struct {
		Used, Unused Rand `yaml:",omitempty"`
	}
	data, err := yaml.Marshal(save{Used: *NewRand(5)})
	require.NoError(t, err)
	assert.NotContains(t, string(data), "unused")
	var loaded save
	require.NoError(t, yaml.Unmarshal(data, &loaded))
	assert.Equal(t, NewRand(5).Uint64(), loaded.Used.Uint64())
}

func TestWhatHasNoSavedFormIsAnError(t *testing.T) {
	type save struct {
		Level int
		Value any
	}
	picker, err := NewPicker([]string{"a"}, []int{1})
	require.NoError(t, err)
	bank, _ := testBank(t, 3)
	builder := NewBankBuilder(bank)
	for _, value := range []any{picker, *picker, builder, *builder, TopK(2)} {
		for name, c := range encoders {
			if name == "gob" { // it needs the type, and refuses one with no exported field
				_, err = c.marshal(value)
				assert.ErrorContains(t, err, "no exported fields", "%T", value)
				continue
			}
			_, err = c.marshal(save{1, value})
			assert.ErrorContains(t, err, "alias: cannot save a", "%T in %s", value, name)
		}
	}
}

func TestEncoders(t *testing.T) {
	for name, c := range encoders {
		game, loaded := newSaveGame(t), saveGame{}
		data, err := c.marshal(game)
		require.NoError(t, err, name)
		require.NoError(t, c.unmarshal(data, &loaded), name)
		assert.Equal(t, game.draws(), loaded.draws(), name)
	}
}

// testdata/saved-v1.json never changes.
func TestSavedVersion1(t *testing.T) {
	kept, err := os.ReadFile("testdata/saved-v1.json")
	require.NoError(t, err)
	var loaded saveGame
	require.NoError(t, json.Unmarshal(kept, &loaded))
	assert.Equal(t, []int{4, 3, 4, 4, 4, 4, 4, 1, 1, 4, 0, -1, 0, -1, 1, 2, 0, 3, 3, 1, 4, 3, 4, 4, 4, 4, 4, 4, 3, 4}, loaded.draws())

	written, err := json.Marshal(newSaveGame(t))
	require.NoError(t, err)
	assert.JSONEq(t, string(kept), string(written))
}

func TestEveryChangeAndCutIsNoticed(t *testing.T) {
	game := newSaveGame(t)
	for _, value := range []savable{&game.Table, &game.Bank, &game.Sampler} {
		good := bytesOf(t, value)
		for i := range good {
			changed := slices.Clone(good)
			changed[i] ^= 1 << (i % 8)
			require.Error(t, value.UnmarshalBinary(changed))
			require.Error(t, value.UnmarshalBinary(good[:i]))
			if i != len(good)-4 {
				require.Error(t, value.UnmarshalBinary(envelope.Seal(slices.Clone(good[:i]))))
			}
		}
		require.ErrorContains(t, value.UnmarshalText([]byte("{}")), "not a saved")
		require.Equal(t, good, bytesOf(t, value))
	}
}

func TestWhatIsRefused(t *testing.T) {
	sealed := func(f envelope.Format, words ...uint32) []byte {
		data, err := binary.Append(f.Begin(0), binary.LittleEndian, words)
		require.NoError(t, err)
		return envelope.Seal(data)
	}
	bits := math.Float32bits
	table, bank, one := new(Table), new(Bank), bits(1)
	for _, c := range []struct {
		into savable
		data []byte
		want string
	}{
		{table, nil, "alias: not a saved Table"},
		{table, sealed(envelope.Bank, 1, 0), "alias: not a saved Table, but a saved Bank"},
		{new(Sampler), saved(t, NewRand(1)), "alias: not a saved Sampler, but a saved Rand"},
		{table, sealed(envelope.Format{Magic: envelope.Table.Magic, Version: 2}, 1, one, 0), "saved Table has version 2, and this release reads version 1"},
		{table, sealed(envelope.Table, 0), "alias: saved Table is damaged: 0 items in 0 bytes"},
		{table, sealed(envelope.Table, 1<<31, one, 0), "2147483648 items in 8 bytes"},
		{table, sealed(envelope.Table, 1, one, 0, 0), "1 items in 12 bytes"},
		{table, sealed(envelope.Table, 2, one, 0, 0, 2), "column 1 of 2 has the alias 2"},
		{table, sealed(envelope.Table, 1, one, math.MaxUint32), "has the alias 4294967295"},
		{table, sealed(envelope.Table, 1, one+1, 0), "column 0 has the invalid accept probability 1.0000001"},
		{table, sealed(envelope.Table, 1, 1<<31, 0), "accept probability -0"},
		{table, sealed(envelope.Table, 1, 1, 0), "accept probability 1e-45"},
		{table, sealed(envelope.Table, 1, bits(float32(math.NaN())), 0), "accept probability NaN"},
		{bank, sealed(envelope.Bank, 0), "0 tables in 0 bytes"},
		{bank, sealed(envelope.Bank, 1<<30, 0), "1073741824 tables in 4 bytes"},
		{bank, sealed(envelope.Bank, 2, math.MaxUint32, 2, one, 0), "4294967297 items in 8 bytes"},
		{bank, sealed(envelope.Bank, 2, 2, 1, one, 0, one, 1, one, 1), "alias: saved Bank is damaged: table 1: column 0 of 1 has the alias 1"},
	} {
		assert.ErrorContains(t, c.into.UnmarshalBinary(c.data), c.want)
		assert.Zero(t, table.Len()+bank.Len())
	}
}

func TestZeroValuesAreNotSaved(t *testing.T) {
	for constructor, value := range map[string]savable{"New": new(Table), "NewBank": new(Bank), "Table.Sampler": new(Sampler)} {
		_, err := json.Marshal(value)
		assert.ErrorContains(t, err, "make one with "+constructor)
		assert.Error(t, json.Unmarshal([]byte("{}"), value), "it would panic at its first draw")
		assert.ErrorContains(t, yaml.Unmarshal([]byte("{seed: 7}"), value), "not a saved")
	}
}
