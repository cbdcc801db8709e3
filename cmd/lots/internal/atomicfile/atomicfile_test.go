//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestOldContentStaysUntilCommit(t *testing.T) {
	for _, commit := range []bool{false, true} {
		dir := t.TempDir()
		path := filepath.Join(dir, "state")
		require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
		require.NoError(t, os.Chmod(path, 0o660))

		f, err := Create(path)
		require.NoError(t, err)
		require.NoError(t, f.Set([]byte("a longer draft")))
		require.NoError(t, f.Set([]byte("new")))
		want := "old"
		assert.Equal(t, want, content(t, path))
		if commit {
			require.NoError(t, f.Commit())
			want = "new"
		}
		f.Discard()

		assert.Equal(t, want, content(t, path))
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, fs.FileMode(0o660), info.Mode())
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, left, 1)
	}
}

func TestLinkIsFollowed(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	require.NoError(t, os.Symlink("real", link))
	for _, text := range []string{"while dangling", "again"} {
		f, err := Create(link)
		require.NoError(t, err)
		_, err = f.Write([]byte(text))
		require.NoError(t, err)
		require.NoError(t, f.Commit())
		assert.Equal(t, text, content(t, filepath.Join(dir, "real")))
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	readOnly := filepath.Join(dir, "read-only")
	require.NoError(t, os.WriteFile(readOnly, nil, 0o444))
	for path, cause := range map[string]string{
		dir:                            "not a regular file",
		readOnly:                       "the file is read-only",
		filepath.Join(dir, "no", "pe"): "no such file or directory",
	} {
		_, err := Create(path)
		assert.EqualError(t, err, "cannot write "+path+": "+cause)
	}
}
