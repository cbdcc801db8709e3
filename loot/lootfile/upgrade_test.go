package lootfile_test

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/alias/alias/loot/lootfile"
)

// Each of these files loaded, by a guess, in an earlier release. The step that its
// refusal gives, a field of the loader or an edit, leads back to that release's fingerprint.
var guessed = []struct {
	text, ask   string // in text and edit, " / " ends a line
	loader      lootfile.Loader
	edit        [2]string
	fingerprint string
}{
	{text: "caf\xe9,3 / ash,1", ask: "Loader.Encoding", loader: lootfile.Loader{Encoding: "windows-1252"}, fingerprint: "v1-1879b5fa09c5"},
	{text: "item,weight / ash\x00,3", ask: "no NUL", edit: [2]string{"\x00", ""}, fingerprint: "v1-6e30494a364e"},
	{text: "1001,5 / 1002,7", ask: "choose one with Loader.Weight", loader: lootfile.Loader{Weight: "2"}, fingerprint: "v1-39c6f9b43379"},
	{text: "ash,1 / oak,2 / yew,3", ask: "choose it with Loader.Weight", loader: lootfile.Loader{Weight: "2"}, fingerprint: "v1-e73a3f54a748"},
	{text: "ash,5,hard / oak,7,soft", ask: "say so with Loader.Weight", loader: lootfile.Loader{Item: "1", Weight: "2"}, fingerprint: "v1-4aec9fce01ff"},
	{text: "tree,weight,wood / ash,5,hard / oak,7,hard", ask: "choose one with Loader.Item", loader: lootfile.Loader{Item: "tree"}, fingerprint: "v1-4aec9fce01ff"},
	{text: "item,chance / ash,5 / oak,10", ask: `say so with Loader.Weight "chance"`, loader: lootfile.Loader{Weight: "chance"}, fingerprint: "v1-17733d65371b"},
	{text: `ash,"1,234" / oak,5`, ask: "Loader.Decimal", loader: lootfile.Loader{Decimal: "."}, fingerprint: "v1-10e9eb2c9ab2"},
	{text: "ash\t1.234 / oak\t5", ask: "Loader.Decimal", loader: lootfile.Loader{Decimal: "."}, fingerprint: "v1-ee6b21adf167"},
	{text: "ash;12.5 / oak;7,5", ask: "write all numbers one way", edit: [2]string{",", "."}, fingerprint: "v1-268bacb186e2"},
	{text: "ash,25% / oak,0.5", ask: "give every weight the sign, or none", edit: [2]string{"25%", "0.25"}, fingerprint: "v1-8c7f6c99466e"},
	{text: "Level 1,250 / Level 2,100", ask: `"sep=,"`, edit: [2]string{"Level 1", "sep=, / Level 1"}, fingerprint: "v1-0e7e194495e4"},
	{text: "Ohio 11,536,504 / Utah 2,763,885", ask: `"sep=space"`, edit: [2]string{"Ohio", "sep=space / Ohio"}, fingerprint: "v1-9383b7d0c83d"},
	{text: "gold: 1,500 / gem: 2,000,000", ask: `"sep=:"`, edit: [2]string{"gold", "sep=: / gold"}, fingerprint: "v1-2e37b4e8608a"},
	{text: "item weight level / ash 5 1 / oak 7 30", ask: "give Loader.Weight 2", loader: lootfile.Loader{Weight: "2"}, fingerprint: "v1-4aec9fce01ff"},
	{text: "Potion 2 1/4 / bow 3/4", ask: "put it in double quotes", edit: [2]string{"Potion 2", `"Potion 2"`}, fingerprint: "v1-a4259a97272c"},
	{text: "Ores /  / tin,5 / lead,7", ask: `start the line with "# "`, edit: [2]string{"Ores", "# Ores"}, fingerprint: "v1-feee57e88020"},
	{text: "Revision,3 / item,weight / tin,5", ask: `start a title with "# "`, edit: [2]string{"Rev", "# Rev"}, fingerprint: "v1-e320bcd7e325"},
	{text: ";old / tin,5 / lead,7", ask: `start a comment with "# "`, edit: [2]string{";", "# "}, fingerprint: "v1-feee57e88020"},
	{text: "item,weight / tin,5,soft / lead,7", ask: `a "note" column`, edit: [2]string{"weight", "weight,note"}, fingerprint: "v1-feee57e88020"},
	{text: "item,weight,note / tin,1,500", ask: `head the next column "other"`, edit: [2]string{"note", "other"}, fingerprint: "v1-d71f36b80f6a"},
	{text: "Drops 2024 / tin 5 / lead 7", ask: "Loader.Weight 2 if it is a row", loader: lootfile.Loader{Weight: "2"}, fingerprint: "v1-5167f349ce6f"},
	{text: "table,item,rarity / t,ash,5", ask: `or "note"`, edit: [2]string{"rarity", "note"}, fingerprint: "v1-0d10868f091c"},
	{text: "Doe,Al 5 / Roe,Bo 7", ask: `"sep=space"`, edit: [2]string{"Doe", "sep=space / Doe"}, fingerprint: "v1-bdd5b07dc5ae"},
	{text: `"Big" Axe,5 / bow,7`, ask: "double those in it", edit: [2]string{`"Big" Axe`, `"""Big"" Axe"`}, fingerprint: "v1-1416d7b871a0"},
	{text: "item,roll / ash,50 / oak,30", ask: `head the column "weight"`, edit: [2]string{"roll", "weight"}, fingerprint: "v1-3f6f73a563e6"},
	{text: "table,item,chance (per kill) / t,ash,0.5", ask: "or none", edit: [2]string{" (per kill)", ""}, fingerprint: "v1-41ff3690aa9a"},
	{text: "table,item,weight / t,ash,5 / ,oak,", ask: "the 1 that it would get", edit: [2]string{"oak,", "oak,1"}, fingerprint: "v1-c452347ddca5"},
	{text: "table,item,count / t,gold,46057", ask: "write 46057-46057", edit: [2]string{"46057", "46057-46057"}, fingerprint: "v1-6062f32dc4b1"},
	{text: "table,item,weight,box / t,ash,5,gold", ask: `this one "note"`, edit: [2]string{"box", "note"}, fingerprint: "v1-dc1038cd6cb0"},
	{text: "table,item / t,ash / #t,oak", ask: `start a comment with "# "`, edit: [2]string{"#", "# "}, fingerprint: "v1-0d10868f091c"},
	{text: "table item weight / t ash 5", ask: "use commas", edit: [2]string{" item weight / t ash ", ",item,weight / t,ash,"}, fingerprint: "v1-dc1038cd6cb0"},
	{text: "t,,,,,ash,,5,,2,,", ask: "add one, such as " + fullHeader, edit: [2]string{"t,", fullHeader + " / t,"}, fingerprint: "v1-572abd7c8084"},
}

const fullHeader = "table,group,mode,rolls,unique,item,from,weight,chance,count,when,pity"

func TestStepsLeadBackToTheReleasedFingerprint(t *testing.T) {
	file := func(text string) files { return files{"f.csv": strings.ReplaceAll(text, " / ", "\n")} }
	for _, c := range guessed {
		_, _, err := file(c.text).load(lootfile.Loader{})
		assert.ErrorContains(t, err, c.ask, c.text)

		set, _, err := file(strings.Replace(c.text, c.edit[0], c.edit[1], 1)).load(c.loader)
		if assert.NoError(t, err, c.text) {
			assert.Equal(t, c.fingerprint, set.Fingerprint()[:len("v1-")+12], c.text)
		}
	}
}

// TestKeptSheetsAsPeopleSaveThem tries the kept files of version 1 in their everyday variations.
func TestKeptSheetsAsPeopleSaveThem(t *testing.T) {
	for _, delimiter := range []string{",", ";", "\t", "|"} {
		for _, label := range []string{"utf-8", "gb18030", "utf-16le"} {
			for _, title := range []string{"", "Drops, as of March\n\n"} {
				saved := golden(t, "csv")
				for _, name := range []string{"kraken.csv", "flotsam.csv"} {
					saved[name] = encode(t, label, title+resave(t, saved[name], delimiter))
				}
				_, _, err := saved.load(lootfile.Loader{})
				if label != "utf-8" {
					require.ErrorContains(t, err, "name its encoding with Loader.Encoding")
				}
				set, _, err := saved.load(lootfile.Loader{Encoding: label})
				require.NoError(t, err, saved)
				assert.Equal(t, versionOne, set.Fingerprint(), saved)
			}
		}
	}
}

func encode(t *testing.T, label, text string) string {
	enc, err := htmlindex.Get(label)
	require.NoError(t, err)
	text, err = enc.NewEncoder().String(text)
	require.NoError(t, err)
	return text
}

// resave writes a CSV file with another delimiter and CRLF, and between semicolons with decimal commas.
func resave(t *testing.T, text, delimiter string) string {
	r := csv.NewReader(strings.NewReader(text))
	r.Comment, r.FieldsPerRecord, r.LazyQuotes = '#', -1, true
	rows, err := r.ReadAll()
	require.NoError(t, err)
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma, w.UseCRLF = rune(delimiter[0]), true
	for _, row := range rows {
		for i, cell := range row {
			if delimiter == ";" && decimal.MatchString(cell) {
				row[i] = strings.Replace(cell, ".", ",", 1)
			}
		}
	}
	require.NoError(t, w.WriteAll(rows))
	return out.String()
}

var decimal = regexp.MustCompile(`^\d+\.\d+%?$`)
