package loot_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

func TestReloadCanBeRefused(t *testing.T) {
	const whole = `tables:
  t: {groups: [{entries: [{item: a}]}]}
  u: {groups: [{box: b, entries: [{item: a, count: x}]}, {entries: [{item: a, pity: p}]}]}
pity: {p: {hard: 5}}
vars: {x: 1}`
	rules := whole
	live := must(loot.NewLive(func() (*loot.Set, error) { return parse(rules) }))
	first := live.Current()

	rules, _, _ = strings.Cut(whole, "  u:")
	var lost *loot.ErrorList
	require.ErrorAs(t, live.ReloadIf(loot.NothingLost), &lost)
	assert.Equal(t, `the new rules lack the table "u"
the new rules lack the track "p"
the new rules lack the box "b"
the new rules lack the variable "x"`, lost.Error())

	no := errors.New("no")
	assert.Same(t, no, live.ReloadIf(func(old, next *loot.Set) error {
		assert.Same(t, first, old)
		assert.Equal(t, []string{"t"}, next.Tables())
		return no
	}))
	assert.Same(t, first, live.Current())

	rules = strings.Replace(whole, "x: 1", "x: 2, y: 0", 1)
	require.NoError(t, live.ReloadIf(loot.NothingLost))
	assert.NotSame(t, first, live.Current())
}

func TestZeroValuesNameTheirConstructor(t *testing.T) {
	for constructor, zero := range map[string]reflect.Value{
		"Compile": reflect.ValueOf(new(loot.Set)), "Set.Roller": reflect.ValueOf(new(loot.Roller)), "NewLive": reflect.ValueOf(new(loot.Live)),
	} {
		for i := range zero.NumMethod() {
			method := zero.Method(i)
			var args []reflect.Value
			for j := range method.Type().NumIn() {
				switch in := method.Type().In(j); in.Kind() {
				case reflect.Pointer:
					args = append(args, reflect.New(in.Elem()))
				case reflect.Interface:
					args = append(args, reflect.ValueOf(lucky))
				default:
					args = append(args, reflect.Zero(in))
				}
			}
			func() {
				defer func() { assert.Contains(t, recover(), constructor, zero.Type().Method(i).Name) }()
				method.Call(args)
			}()
		}
	}
}
