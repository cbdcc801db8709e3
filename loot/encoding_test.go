package loot_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/alias/alias/loot"
)

func playerWithBoxes(t *testing.T) *loot.State {
	state := stateOf(map[string]int64{"传说": 41, "<a> & \"b\"\n\x01\ufffe": 7})
	roll(t, must(boxesSet(t).Roller("ten_pull")), lucky, nil, state)
	return state
}

// roundTrips returns what comes back from each encoder, given a value and a pointer.
func roundTrips[T any](t *testing.T, v T, encoders ...string) map[string]T {
	gobMarshal := func(v any) ([]byte, error) {
		var b bytes.Buffer
		err := gob.NewEncoder(&b).Encode(v)
		return b.Bytes(), err
	}
	all := map[string]struct {
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
	}{
		"json": {json.Marshal, json.Unmarshal},
		"xml":  {xml.Marshal, xml.Unmarshal},
		"yaml": {yaml.Marshal, yaml.Unmarshal},
		"gob":  {gobMarshal, func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }},
	}
	back := map[string]T{}
	for _, name := range encoders {
		for how, given := range map[string]any{" by value": v, " by pointer": &v} {
			data, err := all[name].marshal(given)
			require.NoError(t, err, name+how)
			var read T
			require.NoError(t, all[name].unmarshal(data, &read), name+how)
			back[name+how] = read
		}
	}
	return back
}

func TestStateSurvivesEveryEncoder(t *testing.T) {
	type player struct {
		Value     loot.State
		Pointer   *loot.State
		Attribute loot.State `xml:",attr"`
		List      []loot.State
	}
	for _, state := range []*loot.State{new(loot.State), stateOf(map[string]int64{"p": 3}), playerWithBoxes(t)} {
		for name, p := range roundTrips(t, player{*state, state, *state, []loot.State{*state}}, "json", "xml", "yaml", "gob") {
			require.Len(t, p.List, 1, name)
			for _, read := range []*loot.State{&p.Value, p.Pointer, &p.Attribute, &p.List[0]} {
				assert.Equal(t, saved(state), saved(read), name)
			}
		}
	}

	// This is what these two wrote while a State had no text form.
	var p player
	require.NoError(t, xml.Unmarshal([]byte("<player><Value></Value></player>"), &p))
	require.NoError(t, yaml.Unmarshal([]byte("value: {}"), &p))
	assert.ErrorIs(t, xml.Unmarshal([]byte("<player><Value>41</Value></player>"), &p), loot.ErrBadState)
}

func TestStateSavedAsJSONOpensAsYAML(t *testing.T) {
	type player struct{ Value loot.State }
	state := stateOf(map[string]int64{"传说": 41, "7": 1 << 60})
	roll(t, must(boxesSet(t).Roller("ten_pull")), lucky, nil, state)
	var p player
	require.NoError(t, yaml.Unmarshal([]byte(`{"value": `+string(must(json.Marshal(state)))+"}"), &p))
	assert.Equal(t, saved(state), saved(&p.Value))
	for _, bad := range []string{"value: {pity: {p: 3}}", "value: {version: 1, pity: {p: -3}}", "value: [1]", "value: 41"} {
		assert.Error(t, yaml.Unmarshal([]byte(bad), &p), bad)
		assert.Equal(t, saved(state), saved(&p.Value))
	}
}

func TestReceiptSurvivesTextEncoders(t *testing.T) {
	type log struct{ Receipt *loot.Receipt }
	set := goldenSet(t)
	for name, read := range roundTrips(t, log{bossReceipt(set)}, "json", "xml", "yaml") {
		_, _, err := set.Replay(read.Receipt)
		assert.NoError(t, err, name)
	}
}

func TestValueSurvivesTextEncoders(t *testing.T) {
	type settings struct{ Values []loot.Value }
	want := settings{[]loot.Value{
		loot.Number(12), loot.Number(-0.1), loot.Number(1e19), loot.Bool(true), loot.Bool(false),
		loot.Text(""), loot.Text("12"), loot.Text("true"), loot.Text("null"), loot.Text("2026-01-01"), loot.Text("<传说>\n"),
	}}
	for name, read := range roundTrips(t, want, "json", "xml", "yaml") {
		assert.Equal(t, want, read, name)
	}

	var vars map[string]loot.Value
	require.NoError(t, yaml.Unmarshal([]byte("{level: 12, zone: cave, lost: {}}"), &vars))
	assert.Equal(t, map[string]loot.Value{"level": loot.Number(12), "zone": loot.Text("cave"), "lost": {}}, vars)
	assert.ErrorContains(t, yaml.Unmarshal([]byte("level: [1]"), &vars), "holds a number, a text or a boolean")
}

// This is what YAML wrote while a Receipt had no text form.
func TestReceiptOpensAsAYAMLMap(t *testing.T) {
	var r loot.Receipt
	require.NoError(t, yaml.Unmarshal([]byte("{fingerprint: f, table: t, vars: {luck: {}}, state: {}, words: [7], drops: [{item: a, count: 2}]}"), &r))
	assert.Equal(t, loot.Receipt{
		Fingerprint: "f", Table: "t", Vars: map[string]loot.Value{"luck": {}}, State: new(loot.State),
		Words: []uint64{7}, Drops: []loot.Drop{{Item: "a", Count: 2}},
	}, r)
}

func TestNullHasNoEffect(t *testing.T) {
	fields := struct {
		V loot.Value
		S loot.State
	}{loot.Text("fire"), *stateOf(map[string]int64{"p": 3})}
	require.NoError(t, json.Unmarshal([]byte(`{"V":null,"S":null}`), &fields))
	assert.Equal(t, loot.Text("fire"), fields.V)
	assert.EqualValues(t, 3, fields.S.Counter("p"))
}
