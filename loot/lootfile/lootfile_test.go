package lootfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

// versionOne is the fingerprint of each folder in testdata/v1. Receipts hold
// fingerprints, so neither it nor those files may ever change.
const versionOne = "v1-593a43234b241910e126432caee194bed05913c32312e101ce34888d472e93f2"

// files maps names to contents.
type files map[string]string

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (f files) load(l lootfile.Loader) (set *loot.Set, notes string, err error) {
	l.Note = func(message string) { notes += message + "\n" }
	set, err = l.LoadFS(f.fs())
	return set, notes, err
}

func warnings(set *loot.Set) (lines string) {
	for _, w := range set.Warnings() {
		lines += w.String() + "\n"
	}
	return lines
}

func (f files) fingerprint(t *testing.T) string {
	t.Helper()
	set, _, err := f.load(lootfile.Loader{})
	require.NoError(t, err)
	return set.Fingerprint()
}

// assertFaults checks that the files have just these faults, in order. Each is
// a place, a space and a part of the message.
func (f files) assertFaults(t *testing.T, want ...string) {
	t.Helper()
	set, _, err := f.load(lootfile.Loader{})
	assert.Nil(t, set)
	var list *loot.ErrorList
	require.ErrorAs(t, err, &list)
	require.Len(t, list.Errors, len(want), err.Error())
	for i, e := range list.Errors {
		place, part, _ := strings.Cut(want[i], " ")
		assert.Equal(t, place, e.Pos.String(), e.Msg)
		assert.Contains(t, e.Msg, part)
	}
}

func golden(t testing.TB, form string) files {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "v1", form, "*"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	f := files{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		f[filepath.Base(path)] = strings.ReplaceAll(string(data), "\r\n", "\n") // as git may check it out
	}
	return f
}

func TestVersionOneLoadsForGood(t *testing.T) {
	for _, form := range []string{"yaml", "json", "csv"} {
		set, err := lootfile.Load(filepath.Join("testdata", "v1", form))
		require.NoError(t, err)
		assert.Equal(t, versionOne, set.Fingerprint(), form)
		crown := set.Item("crown")
		assert.Equal(t, "Sunken Crown", crown.Name)
		assert.True(t, crown.NoStack)
		assert.JSONEq(t, `{"icon": "ui/crown.png", "tier": 3}`, string(crown.Meta))
	}
}

// The fingerprint of rules written in Go shows that each field lands where it should.
func TestFilesMeanWhatGoValuesDo(t *testing.T) {
	set, err := loot.Compile(loot.Rules{
		Vars: []loot.Var{
			{Name: "level", Default: loot.Number(1)}, {Name: "luck", Default: loot.Number(0.5)},
			{Name: "weapon", Default: loot.Text("sword")}, {Name: "heroic", Default: loot.Bool(false)},
		},
		Items: []loot.Item{{ID: "crown", Name: "Sunken Crown", NoStack: true, Meta: []byte(`{"icon":"ui/crown.png","tier":3}`)}},
		Tracks: []loot.Track{
			{Name: "crown", Ramp: []loot.Ramp{{From: 40, Add: "1%"}, {From: 60, Add: "5%"}}, Hard: 80, Resets: []string{"pearl"}},
			{Name: "pearl", PRD: true},
		},
		Tables: []loot.Table{
			{Name: "kraken", Chance: "90%", When: "level >= 10", Groups: []loot.Group{
				{Name: "hoard", Mode: loot.All, Entries: []loot.Entry{{Item: "coin", Count: "900-1500"}, {Item: "墨汁", Chance: "1/3", Count: "2-4"}}},
				{Name: "gear", Rolls: "1-2", Unique: true, Entries: []loot.Entry{
					{Item: "007", Weight: "1 + min(2, luck)", When: `weapon == "spear" and not heroic`},
					{From: "flotsam", Weight: "12.5", Count: "2"}, {Item: loot.Nothing, Weight: "1200"},
				}},
				{Name: "rare", Mode: loot.First, Chance: "50%", When: "heroic", Entries: []loot.Entry{
					{Item: "crown", Chance: "0.25%", Pity: "crown"}, {Item: "pearl", Chance: "20%", Pity: "pearl"},
				}},
			}},
			{Name: "flotsam", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "rope", Weight: "3"}, {Item: "épée", Weight: "0.5"}}}}},
		},
	})
	require.NoError(t, err)
	assert.Equal(t, versionOne, set.Fingerprint())
}

func TestEncodingsLineEndsAndNames(t *testing.T) {
	for _, form := range []string{"yaml", "json", "csv"} {
		for _, enc := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			for _, end := range []string{"\n", "\r\n", "\r"} {
				saved, bare := files{}, files{}
				var names []string
				for name, text := range golden(t, form) {
					text, err := enc.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
					require.NoError(t, err)
					stem, ext, _ := strings.Cut(name, ".")
					saved[stem+"."+strings.ToUpper(ext)], bare[stem] = text, text
					names = append(names, stem)
				}
				assert.Equal(t, versionOne, saved.fingerprint(t), "%s %v %q", form, enc, end)
				set, err := lootfile.LoadFS(bare.fs(), names...)
				require.NoError(t, err, "%s %v %q without extensions", form, enc, end)
				assert.Equal(t, versionOne, set.Fingerprint())
			}
		}
	}
}

func TestEncodingOptionSparesUTF8YAML(t *testing.T) {
	set, notes, err := files{
		"宝箱.csv":    "item,weight\n\xbd\xa3,1\n",
		"boss.yaml": "tables: {龙: {groups: [{entries: [{from: 宝箱}]}]}}",
	}.load(lootfile.Loader{Encoding: "gbk"})
	require.NoError(t, err)
	assert.Empty(t, notes)
	assert.Equal(t, []string{"宝箱", "龙"}, set.Tables())
}

func TestFolders(t *testing.T) {
	f := files{
		"a.csv": "x,1", "deep/er/b.tsv": "x\t1", "deep/c.yml": "tables: {c: {groups: [{entries: [{from: a}, {from: b}]}]}}",
		".git/d.csv": "?", "~$a.csv": "?", "README.md": "?", "f.txt": "x 1",
	}
	set, err := lootfile.LoadFS(f.fs())
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "c"}, set.Tables())
	assert.Equal(t, "f.txt: skipped: to load a .txt file, name it outright or rename it .csv\n", warnings(set))

	set, err = lootfile.Loader{Stdin: strings.NewReader("x,1")}.LoadFS(f.fs(), "./deep/", "a.csv", "deep/c.yml", "f.txt", "-")
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "c", "f", "standard input"}, set.Tables())

	files{"README.md": ""}.assertFaults(t, ". the folder has no .yaml")
	files{"a.csv": "x,1", "e.xlsx": "?"}.assertFaults(t, "e.xlsx import package loot/lootfile/xlsx")
	files{"a.csv": "x,1", "A.xlsx": "?"}.assertFaults(t, "A.xlsx lies beside a.csv")
	files{"a.csv": "x,1", "e.ods": "?"}.assertFaults(t, "e.ods save it as .xlsx or CSV")
}

func TestLinks(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".data"), []byte("x,1"), 0o600))
	if err := os.Symlink(".data", filepath.Join(dir, "a.csv")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	set, err := lootfile.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, set.Tables())

	require.NoError(t, os.Symlink(".", filepath.Join(dir, "loop")))
	require.NoError(t, os.Symlink(".", filepath.Join(dir, "loop2")))
	_, err = lootfile.Load(dir)
	var list *loot.ErrorList
	require.ErrorAs(t, err, &list)
	assert.Len(t, list.Errors, 1)
}

func TestUnreadablePaths(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "gone.yaml")
	_, err := lootfile.Load(missing)
	require.ErrorIs(t, err, fs.ErrNotExist)
	var fault *loot.Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, missing, fault.Pos.File)
	assert.Equal(t, 1, strings.Count(err.Error(), "gone.yaml"))

	_, err = lootfile.Loader{}.LoadList(missing)
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = lootfile.Loader{}.LoadList(dir)
	require.ErrorContains(t, err, "this is a folder")
	_, err = lootfile.Load()
	require.ErrorContains(t, err, "no files")
	_, err = lootfile.Loader{}.ReadList("x", strings.NewReader("tables:\n  a: 1\n"))
	require.ErrorContains(t, err, "not a weight list")
	assert.False(t, errors.Is(err, fs.ErrNotExist))
}

func TestListsThatLookLikeRules(t *testing.T) {
	for _, text := range []string{"{name},1\n{x},2\n", "items: all,1\npity: none,2\n", "version: 1,1\nb,2\n", "--- a ---,1\nb,2\n"} {
		list, err := lootfile.Loader{}.ReadList("x", strings.NewReader(text))
		require.NoError(t, err, text)
		assert.Equal(t, []float64{1, 2}, list.Weights)
	}
}

func TestEveryFaultAtOnce(t *testing.T) {
	files{
		"a.yaml": "tables:\n  a:\n    groups:\n      - entries:\n          - {from: bb, wieght: 2}\n          - {item: x, chance: 5}\n",
		"b.csv":  "table,item,weight\nb,x,luck\n,y,4-Feb\n",
		"c.json": `{"tables": {"b": {"groups": [{"entries": [{"item": "x"}]}]}}}`,
	}.assertFaults(t,
		`a.yaml:5:20 unknown table "bb"`, `a.yaml:5:24 unknown key "wieght" (did you mean "weight"?)`, "a.yaml:6:31 over 100%",
		`b.csv:2:3 unknown variable "luck"`, "b.csv:3:3 is a date", "c.json:1:13 defined twice, first at b.csv:2:1")
}

func TestBrokenFileCausesNoFalseFaults(t *testing.T) {
	files{
		"a.yaml": "vars: {luck: 1\n",
		"b.csv":  "table,item,from,weight,pity\nb,x,,luck,p\n,,a,1,\n",
	}.assertFaults(t, "a.yaml:1:1 not valid YAML")
}

func TestRulesInTheManualLoad(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "loot-format.md"))
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```(yaml|json|csv)(.*?)```").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		_, notes, err := files{"f." + block[1]: block[2]}.load(lootfile.Loader{})
		require.NoError(t, err, block[2])
		assert.Empty(t, notes)
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		fsys := files{name: string(data)}.fs()
		set, err := lootfile.LoadFS(fsys, name)
		again, errAgain := lootfile.LoadFS(fsys, name)
		if err == nil {
			require.NoError(t, errAgain)
			require.Equal(t, set.Fingerprint(), again.Fingerprint())
			return
		}
		require.EqualError(t, errAgain, err.Error())
		var list *loot.ErrorList
		require.ErrorAs(t, err, &list)
		for _, e := range list.Errors {
			require.Equal(t, name, e.Pos.File, e.Msg)
			require.False(t, strings.ContainsAny(e.Msg, "\n\r\x1b"), "%q", e.Msg)
		}
	})
}

func FuzzYAML(f *testing.F) {
	fuzzFormat(f, "f.yaml", golden(f, "yaml")["rules.yaml"], "x-a: &a {b: [*a]}", "%YAML 1.2\n---\nash: 3\noak: 1,5%",
		"vars: {n: 2}\nitems: {a: {tags: [x], value: 1}}\ntables: {t: {groups: [{box: b, refill: true, rolls: 1..n, entries: [{item: a, copies: 2, count: 'pow(n, 2)'}]}]}}",
		"tables: {a: {<<: [&b {when: ! x}, *b]}}\n---\nvars: {a: !!str 1}")
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, "f.json", golden(f, "json")["rules.json"], `/**/{"items": {"\ud83d\udc09": {"meta": [1e5, null, {},],}}} //`)
}

func FuzzRecords(f *testing.F) {
	fuzzFormat(f, "f", `[{"name": "mug", "weight": 3, "value": 1.125}, {}, {"id": [1], "权重(%)": "1,5"}]`, "- &a {item: x, d6: 1-6}\n- *a\n- 3\n")
}

func FuzzSheet(f *testing.F) {
	fuzzFormat(f, "f.csv", golden(f, "csv")["kraken.csv"], "物品;概率(万分比);数量\nx;1,5;1.000-2.000\n", "table item  when\na  b  “c”\n", "a,1\nb,2%",
		"table,box,refill,item,copies,tags,value,min,max\nt,b,yes,a,2,x;y,5,1,2\n", "d6 foe\n1-4 big rat\n5-6 1 1/2\n")
}
