package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

func start(t *testing.T, rules string) (*server, *httptest.Server) {
	t.Helper()
	s, err := newServer(rules)
	require.NoError(t, err)
	web := httptest.NewServer(s.routes())
	t.Cleanup(web.Close)
	return s, web
}

// call may run on any goroutine, so it never stops the test.
func call(t *testing.T, web *httptest.Server, method, path string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequest(method, web.URL+path, nil)
	if !assert.NoError(t, err) {
		return 0, ""
	}
	response, err := web.Client().Do(request)
	if !assert.NoError(t, err) {
		return 0, ""
	}
	data, err := io.ReadAll(response.Body)
	assert.NoError(t, err)
	assert.NoError(t, response.Body.Close())
	return response.StatusCode, string(data)
}

func roll(t *testing.T, web *httptest.Server, path string) (receipt loot.Receipt) {
	t.Helper()
	status, body := call(t, web, "POST", path)
	assert.Equal(t, http.StatusOK, status, body)
	assert.NoError(t, json.Unmarshal([]byte(body), &receipt))
	return receipt
}

func TestShippedRules(t *testing.T) {
	s, web := start(t, "../loot")
	for _, table := range s.rules.Current().Tables() {
		receipt := roll(t, web, "/players/ann/roll/"+table+"?level=60&heroic=true")
		_, _, err := s.rules.Current().Replay(&receipt)
		assert.NoError(t, err, table)
		assert.Equal(t, "ann", receipt.Player)
	}
	for path, want := range map[string]int{
		"/players/ann/roll/frost_gaint":           http.StatusNotFound,
		"/players/ann/roll/frost_giant?level=old": http.StatusBadRequest,
		"/players/ann/roll/frost_giant?lavel=3":   http.StatusBadRequest,
	} {
		status, _ := call(t, web, "POST", path)
		assert.Equal(t, want, status, path)
	}
}

func TestBoxIsSavedWithThePlayer(t *testing.T) {
	_, web := start(t, "../loot")
	left := func(method, player string) (tickets int64) {
		status, body := call(t, web, method, "/players/"+player+"/boxes/festival")
		require.Equal(t, http.StatusOK, status, body)
		var prizes []loot.Prize
		require.NoError(t, json.Unmarshal([]byte(body), &prizes))
		for _, prize := range prizes {
			tickets += prize.Left
		}
		return tickets
	}
	hits := map[string]int{}
	for range 100 {
		hits[roll(t, web, "/players/ann/roll/festival").Drops[0].Item]++
	}
	assert.Equal(t, map[string]int{"paper_crown": 1, "lantern": 4, "firework": 25, "dumpling": 70}, hits)
	roll(t, web, "/players/ann/roll/festival")
	status, _ := call(t, web, "POST", "/reload")
	assert.Equal(t, http.StatusOK, status)
	_, saved := call(t, web, "GET", "/players/ann")
	assert.Contains(t, saved, `"boxes":{"festival":`)
	assert.Equal(t, []int64{99, 100, 100, 100}, []int64{left("GET", "ann"), left("GET", "bob"), left("DELETE", "ann"), left("GET", "ann")})
	status, _ = call(t, web, "GET", "/players/ann/boxes/festivel")
	assert.Equal(t, http.StatusNotFound, status)
}

func TestRetiringABanner(t *testing.T) {
	rules := t.TempDir()
	require.NoError(t, os.CopyFS(rules, os.DirFS("../loot")))
	_, web := start(t, rules)
	require.NoError(t, os.Remove(filepath.Join(rules, "banner.yaml")))

	status, refusal := call(t, web, "POST", "/reload")
	assert.Equal(t, http.StatusUnprocessableEntity, status)
	assert.Contains(t, refusal, `"ten_pull"`)
	roll(t, web, "/players/ann/roll/ten_pull")

	status, body := call(t, web, "POST", "/reload?accept="+regexp.MustCompile(`v1-\w+`).FindString(refusal))
	assert.Equal(t, http.StatusOK, status, body)
	status, _ = call(t, web, "POST", "/players/ann/roll/ten_pull")
	assert.Equal(t, http.StatusNotFound, status)
}

// season's rules drop its number in coins, and a gem at exactly every 7th roll.
func season(n int) []byte {
	return fmt.Appendf(nil, `version: 1
pity: {gem: {hard: 7}}
tables:
  chest:
    groups:
      - entries: [{item: coin, count: %d}]
      - entries: [{item: gem, chance: 0, pity: gem}]
`, n)
}

func TestReloadWhileServing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "chest.yaml")
	require.NoError(t, os.WriteFile(file, season(1), 0o600))
	s, web := start(t, file)
	first := s.rules.Current()
	sets := map[string]*loot.Set{first.Fingerprint(): first}

	// All the clients are one player, so a lost update would show in the pity.
	receipts := make([][]loot.Receipt, 6)
	stop := make(chan struct{})
	var clients sync.WaitGroup
	for i := range receipts {
		clients.Go(func() {
			for {
				receipts[i] = append(receipts[i], roll(t, web, "/players/ann/roll/chest"))
				select {
				case <-stop:
					return
				default:
				}
			}
		})
	}

	bad := map[string]string{
		"tables: {chest: {groups: [{entries: [{item: coin, chance: 5}]}]}}": "over 100%",
		"tables: {chest: {groups: [{entries: [{from: chest}]}]}}":           "cycle",
		"tables: {chest: {groups: [{entries: [{item: coin}]}]}}":            `lack the track "gem"`,
		"pity: {gem: {}}\ntables: {t: {groups: [{entries: [{item: a}]}]}}":  `lack the table "chest"`,
		"tables: {chest: {groups: [{entr":                                   "chest.yaml",
		"":                                                                  "",
	}
	for n := 2; n <= 5; n++ {
		assert.NoError(t, os.WriteFile(file, season(n), 0o600))
		status, body := call(t, web, "POST", "/reload")
		assert.Equal(t, http.StatusOK, status, body)
		sets[s.rules.Current().Fingerprint()] = s.rules.Current()
		for text, why := range bad {
			assert.NoError(t, os.WriteFile(file, []byte(text), 0o600))
			status, body = call(t, web, "POST", "/reload")
			assert.Equal(t, http.StatusUnprocessableEntity, status, body)
			assert.Contains(t, body, why)
			assert.Equal(t, []loot.Drop{{Item: "coin", Count: int64(n)}}, roll(t, web, fmt.Sprintf("/players/new%d-%d/roll/chest", n, len(text))).Drops)
		}
	}
	close(stop)
	clients.Wait()

	assert.Len(t, sets, 5)
	var rolls, gems int
	for _, ofClient := range receipts {
		for _, receipt := range ofClient {
			require.Contains(t, sets, receipt.Fingerprint)
			drops, _, err := sets[receipt.Fingerprint].Replay(&receipt)
			require.NoError(t, err)
			rolls, gems = rolls+1, gems+len(drops)-1
		}
	}
	assert.Equal(t, rolls/7, gems)
	_, body := call(t, web, "GET", "/players/ann")
	var pity loot.State
	require.NoError(t, json.Unmarshal([]byte(body), &pity))
	assert.EqualValues(t, rolls%7, pity.Counter("gem"))
}
