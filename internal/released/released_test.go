package released

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheck(t *testing.T) {
	path := filepath.Join(t.TempDir(), "api.txt")
	require.NoError(t, os.WriteFile(path, []byte("func A()\nfunc B()\n"), 0o666))
	assert.NoError(t, Check(path, []string{"func B()", "func A()"}))
	err := Check(path, []string{"func A()", "func B(int)"})
	assert.ErrorContains(t, err, "upgrade step in CHANGELOG.md:\nfunc B()\n")
	assert.ErrorContains(t, err, "if users need them:\nfunc B(int)")
}
