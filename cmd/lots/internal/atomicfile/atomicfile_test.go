//go:build unix

package atomicfile

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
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

func TestOwnerAndModeStay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	require.NoError(t, os.WriteFile(path, nil, 0o640))
	if os.Chown(path, 1234, 4321) != nil {
		t.Skip("only root can give a file away")
	}
	f, err := Create(path)
	require.NoError(t, err)
	require.NoError(t, f.Commit())
	info, err := os.Stat(path)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	assert.Equal(t, []uint32{1234, 4321, 0o640}, []uint32{owner.Uid, owner.Gid, uint32(info.Mode())})
}

// Others may write this file, and its owner may write the folder but not the file.
func TestFileThatOnlyOthersMayWrite(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may write any file")
	}
	path := filepath.Join(t.TempDir(), "state")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Chmod(path, 0o466))
	_, err := Create(path)
	assert.ErrorIs(t, err, fs.ErrPermission)
}

func TestLockWaitsAndGivesWay(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "state")
	unlock, err := Lock(t.Context(), path, func() { t.Error("nobody holds the lock") })
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = Lock(ctx, path, cancel)
	require.ErrorIs(t, err, context.Canceled)
	unlock()
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestFolderIsSyncedAfterTheRename(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	defer func() { syncRename = syncFolder }()
	syncRename = func(dir string) error {
		assert.Equal(t, "new", content(t, filepath.Join(dir, "state")))
		require.NoError(t, syncFolder(dir))
		return syscall.EIO
	}
	f, err := Create(path)
	require.NoError(t, err)
	require.NoError(t, f.Set([]byte("new")))
	assert.ErrorIs(t, f.Commit(), syscall.EIO)
}
