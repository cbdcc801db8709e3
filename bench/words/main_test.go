package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/reference"
)

func TestKeyedWordsAreAsDefined(t *testing.T) {
	for i := range uint64(100) {
		require.Equal(t, reference.KeyedWord(0, 0, 0, i), keyedWords["ids"](i))
		require.Equal(t, reference.KeyedWord(0, 0, i, 0), keyedWords["ticks"](i))
		require.Equal(t, reference.KeyedWord(0, i, 0, 0), keyedWords["streams"](i))
		require.Equal(t, reference.KeyedWord(0, i/4%4, i/16, i%4), keyedWords["all"](i))
	}
}
