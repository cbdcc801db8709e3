package loot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A whole is a count in JSON. It may be written 41.0, as some languages and
// document stores rewrite integers.
type whole int64

func (w *whole) UnmarshalJSON(data []byte) error {
	n, ok := wholeNumber(string(data))
	if !ok {
		return fmt.Errorf("%s is not a whole number of 0 or more", quote(string(data)))
	}
	*w = whole(n)
	return nil
}

// decodeVersioned reads a JSON object strictly. It looks at the version first,
// since a newer one may have fields that this release does not know.
func decodeVersioned[T any](data []byte, version int64, into *T) error {
	var head struct {
		Version *whole `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return plainJSONError(err)
	}
	if head.Version == nil {
		return errors.New(`it has no "version"`)
	}
	if err := checkVersion(int64(*head.Version), version); err != nil {
		return err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return plainJSONError(dec.Decode(into))
}

// nonCharacters escapes the two that JSON leaves as they are and XML would replace.
var nonCharacters = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`)

func asText(v json.Marshaler) ([]byte, error) {
	data, err := v.MarshalJSON()
	return []byte(nonCharacters.Replace(string(data))), err
}

func fromText(v json.Unmarshaler, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	return v.UnmarshalJSON(data)
}

// plainJSONError keeps Go's type names out of a message about a user's file.
func plainJSONError(err error) error {
	var wrong *json.UnmarshalTypeError
	switch {
	case !errors.As(err, &wrong):
		return err
	case wrong.Field == "":
		return fmt.Errorf("it is a JSON %s, not an object", wrong.Value)
	}
	return fmt.Errorf("%s cannot hold the JSON %.60s", quote(wrong.Field), wrong.Value)
}

func checkVersion(got, newest int64) error {
	if got > newest {
		return fmt.Errorf("version %d needs a newer release; this one reads up to %d", got, newest)
	}
	if got < 1 {
		return fmt.Errorf("there is no version %d", got)
	}
	return nil
}
