package main

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// maxNamesSize bounds the file of --names, in bytes.
const maxNamesSize = 16 << 20

// loadNames reads the file of --names, which maps ids to what a page calls them.
// An empty path has none.
func (a *app) loadNames(path string) (names map[string]string, err error) {
	if path == "" {
		return nil, nil
	}
	data, err := a.readAtMost(path, maxNamesSize)
	if err != nil {
		return nil, err
	}
	if err = yaml.Unmarshal(data, &names); err == nil && len(names) == 0 {
		err = errors.New("it has no names")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n--names takes YAML or JSON in UTF-8, with lines such as  tag:legend: Five stars", displayName(path), err)
	}
	return names, nil
}
