package dynamic

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/envelope"
)

func saved(t *testing.T, value interface{ MarshalBinary() ([]byte, error) }) []byte {
	t.Helper()
	data, err := value.MarshalBinary()
	require.NoError(t, err)
	return data
}

func pickerOf[K comparable](t *testing.T, keys ...K) *Picker[K] {
	t.Helper()
	p := new(Picker[K])
	for i, key := range keys {
		require.NoError(t, p.Add(key, float64(i+1)))
	}
	return p
}

func TestLoadedTableResumes(t *testing.T) {
	for name, family := range families {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{1, 8, 100, 3000} {
				src := rand.New(rand.NewPCG(uint64(n), 9))
				table, loaded := newTable(t, generate(n, src, family)...), new(Table)
				r, loadedRand := alias.NewRand(1), alias.NewRand(1)
				for step := range 2000 {
					if step%97 == 0 {
						data := saved(t, table)
						require.True(t, step == 0 || bytes.Equal(data, saved(t, loaded)), "the two have drifted apart")
						require.NoError(t, loaded.UnmarshalBinary(data))
						audit(t, loaded)
					}
					i, weight := src.IntN(n), family(src)*float64(min(src.IntN(8), 1))
					require.NoError(t, table.Set(i, weight))
					require.NoError(t, loaded.Set(i, weight))
					want, _ := table.Sample(r)
					if got, _ := loaded.Sample(loadedRand); got != want || loaded.Total() != table.Total() {
						t.Fatalf("%d items, step %d: the two differ", n, step)
					}
				}
			}
		})
	}
}

type world struct {
	Table         Table          `yaml:",omitempty"`
	Picker        Picker[string] `yaml:",omitempty"`
	TablePointer  *Table
	PickerPointer *Picker[int]
	Empty         Table
}

// newWorld must not change, since testdata/saved-v1.json was made from it.
func newWorld(t *testing.T) world {
	w := world{
		Table:         *newTable(t, 5, 0, 5, 5, 3, 1e-3, 1e-30, 7),
		Picker:        *pickerOf(t, "east", "line\nbreak", "西", "gone"),
		TablePointer:  newTable(t, math.MaxFloat64, 1e308, math.SmallestNonzeroFloat64),
		PickerPointer: pickerOf(t, -1, 7, 3),
	}
	require.NoError(t, w.Table.SetBatch([]int{0, 1, 4}, []float64{6, 5, 0}))
	require.True(t, w.Picker.Remove("gone"))
	return w
}

// play changes and draws from everything in w.
func (w *world) play(t *testing.T) (drawn []any) {
	r := alias.NewRand(1)
	for step := range 200 {
		weight := float64(1 + step%9)
		i, _ := w.Table.Sample(r)
		j, _ := w.TablePointer.Sample(r)
		name, _ := w.Picker.Pick(r)
		id, _ := w.PickerPointer.Pick(r)
		drawn = append(drawn, i, j, name, id)
		require.NoError(t, w.Table.Set(i, weight))
		require.NoError(t, w.Picker.SetWeight(name, weight))
	}
	return drawn
}

func TestEveryEncoderSavesWhole(t *testing.T) {
	for name, c := range map[string]struct {
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
	}{
		"json": {json.Marshal, json.Unmarshal},
		"yaml": {yaml.Marshal, yaml.Unmarshal},
		"xml":  {xml.Marshal, xml.Unmarshal},
		"gob": {func(v any) ([]byte, error) {
			var b bytes.Buffer
			err := gob.NewEncoder(&b).Encode(v)
			return b.Bytes(), err
		}, func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }},
	} {
		t.Run(name, func(t *testing.T) {
			var loaded world
			w := newWorld(t)
			data, err := c.marshal(w)
			require.NoError(t, err)
			require.NoError(t, c.unmarshal(data, &loaded))
			assert.Equal(t, w.play(t), loaded.play(t))
		})
	}
}

func TestVersion1StillLoads(t *testing.T) {
	data, err := os.ReadFile("testdata/saved-v1.json")
	require.NoError(t, err)
	var loaded world
	require.NoError(t, json.Unmarshal(data, &loaded))
	w := newWorld(t)
	again, err := json.Marshal(w)
	require.NoError(t, err)
	assert.JSONEq(t, string(data), string(again))
	assert.Equal(t, w.play(t), loaded.play(t))
}

func TestNothingStoredIsAnError(t *testing.T) {
	for _, field := range []string{"Table", "Picker", "TablePointer", "PickerPointer"} {
		for _, nothing := range []string{`{}`, `""`, `[]`, `{"a": 1}`} {
			assert.Error(t, json.Unmarshal([]byte(`{"`+field+`":`+nothing+`}`), new(world)), field)
			assert.ErrorContains(t, yaml.Unmarshal(bytes.ToLower([]byte(field+": "+nothing)), new(world)), "not a saved", field)
		}
		assert.ErrorContains(t, xml.Unmarshal([]byte("<world><"+field+"/></world>"), new(world)), "not a saved", field)
	}
}

func TestDamageChangesNothing(t *testing.T) {
	good := saved(t, newTable(t, 3, 3, 0, 1e-9))
	const items = len("ALIAS-D") + 1 + countSize
	const deal = items + 4*itemSize
	const floor, limit, tickets = deal + 4, deal + 20, deal + 24
	body := good[:len(good)-crc32.Size]
	forge := func(at int, patch ...byte) []byte {
		forged := slices.Clone(body)
		copy(forged[at:], patch)
		return envelope.Seal(forged)
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a saved dynamic.Table"},
		{saved(t, alias.NewRand(1)), "but a saved Rand"},
		{saved(t, pickerOf(t, 1)), "but a saved dynamic.Picker"},
		{good[:len(good)-1], "wrong checksum"},
		{forge(items-5, 2), "has version 2"},
		{forge(items-4, 0xff, 0xff, 0xff, 0x7f), "2147483647 items in"},
		{forge(items+7, 0xc0), "item 0 has the weight -3"},
		{forge(items+6, 0xff, 0x7f), "item 0 has the weight NaN"},
		{forge(items+2*itemSize+7, 0x80), "item 2 has the weight -0"},
		{forge(items+8, 2), "item 0 has place 2 in a group of 2"},
		{forge(items+8, 1), "shares its place"},
		{forge(deal, 0xff, 0x7f), "the tail: level"},
		{forge(limit, 1, 0), "with a limit of 1"},
		{forge(limit, 0xff, 0xff), "with a limit of 65535"},
		{forge(limit, 0, 0x20), "floor does not fit"},
		{forge(floor+12, 0), "floor does not fit"},
		{forge(floor+12, 60), "floor does not fit"},
		{forge(floor+15, 0x80), "floor does not fit"},
		{forge(tickets, 6), "level 5 has too few tickets"},
		{forge(tickets, 0, 0x80), "inside the tail"},
		{forge(tickets, 0, 1), "ticket 0: level 256 is too far"},
		{envelope.Seal(slices.Clone(body[:len(body)-1])), "cut short"},
		{envelope.Seal(append(slices.Clone(body), 0)), "1 bytes are left over"},
	} {
		table := newTable(t, 1, 2)
		assert.ErrorContains(t, table.UnmarshalBinary(c.data), c.want)
		assert.Equal(t, newTable(t, 1, 2), table)
	}
}

func TestFewBytesTakeLittleMemory(t *testing.T) {
	data := saved(t, newTable(t, math.SmallestNonzeroFloat64, math.MaxFloat64))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, new(Table).UnmarshalBinary(data))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(300_000))
}

func TestKeysComeBackEqualOrAreRefused(t *testing.T) {
	type cell struct{ X, Y int }
	requireKeysComeBack(t, cell{1, 2}, cell{2, 1})
	requireKeysComeBack(t, uint64(math.MaxUint64), 0)
	requireKeysComeBack(t, netip.MustParseAddr("192.0.2.1"))
	requireKeysComeBack[string](t)

	type hidden struct{ x int }
	for _, p := range []any{pickerOf(t, hidden{1}), pickerOf(t, new(int)), pickerOf[any](t, 1), pickerOf(t, "\xff"), pickerOf(t, 1i)} {
		_, err := json.Marshal(p)
		assert.ErrorContains(t, err, "cannot save the key")
	}
}

func requireKeysComeBack[K comparable](t *testing.T, keys ...K) {
	p, loaded := pickerOf(t, keys...), new(Picker[K])
	require.NoError(t, loaded.UnmarshalBinary(saved(t, p)))
	require.Equal(t, maps.Collect(p.All()), maps.Collect(loaded.All()))
}

func TestBadKeysChangeNothing(t *testing.T) {
	for keys, want := range map[string]string{
		"1\n":       "do not have a key each",
		"1\n2\n3\n": "do not have a key each",
		"1\n2\n3":   "left over",
		"1\n1.0\n":  "duplicate key",
		"1\n[2]\n":  "key 1 as type interface {}: a map could not find it",
		"1\nx\n":    "key 1 as type interface {}: invalid character",
	} {
		data := append(newTable(t, 1, 2).appendTo(envelope.DynamicPicker.Begin(0)), keys...)
		p := pickerOf[any](t, "kept")
		assert.ErrorContains(t, p.UnmarshalBinary(envelope.Seal(data)), want)
		assert.Equal(t, pickerOf[any](t, "kept"), p)
	}
	assert.ErrorContains(t, new(Picker[int]).UnmarshalBinary(saved(t, pickerOf(t, "a"))), "key 0 as type int")
}
