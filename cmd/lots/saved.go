package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/alias/alias/cmd/lots/internal/ledger"
	"github.com/alias/alias/loot"
)

// readAtMost returns a file's text in UTF-8, unless it has more bytes than the limit.
func (a *app) readAtMost(path string, limit int) ([]byte, error) {
	r, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // only read
	data, err := io.ReadAll(io.LimitReader(ledger.WithoutBOM(r), int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s: too large: the limit is %d MiB", displayName(path), limit>>20)
	}
	return data, err
}

// loadState reads a player's pity counters and boxes. An empty path is a new player.
func (a *app) loadState(path string) (*loot.State, error) {
	state := new(loot.State)
	if path == "" {
		return state, nil
	}
	data, err := a.readAtMost(path, ledger.MaxStateSize)
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(data)) == 0:
		err = errors.New("the file is empty, so a player's state may have been lost; for a new player, remove it")
	default:
		if err = json.Unmarshal(data, &state); state == nil {
			err = errors.New("null is not a pity state")
		}
	}
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		line := 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not a pity state, which is JSON: %w", displayName(path), line, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
	return state, nil
}

// loadPlayer is loadState for a file that is about to be written, and so need
// not be there yet.
func (a *app) loadPlayer(path string) (*loot.State, error) {
	state, err := a.loadState(path)
	if errors.Is(err, fs.ErrNotExist) {
		a.notef("no state in %s yet: this is a new player", path)
		return new(loot.State), nil
	}
	return state, err
}
