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

func TestOldContentStaysUntilReady(t *testing.T) {
	for want, ready := range map[string]error{"old": syscall.ENOSPC, "new": nil} {
		dir := t.TempDir()
		path := filepath.Join(dir, "state")
		require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
		require.NoError(t, os.Chmod(path, 0o660))
		require.NoError(t, os.WriteFile(filepath.Join(dir, ".state.lots-tmp"), []byte("left by a kill"), 0o600))
		require.NoError(t, Check(path))

		lock, err := NewLock(t.Context(), path, nil)
		require.NoError(t, err)
		assert.Equal(t, ready, lock.Replace([]byte("new"), func() error {
			assert.Equal(t, "old", content(t, path))
			return ready
		}))
		lock.Release()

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
		require.NoError(t, Write(link, []byte(text)))
		assert.Equal(t, text, content(t, filepath.Join(dir, "real")))
	}
}

// NFS turns flock into a lock of fcntl's, which needs a file that is open for writing.
func TestLockFileIsOpenForWriting(t *testing.T) {
	lock, err := NewLock(t.Context(), filepath.Join(t.TempDir(), "state"), nil)
	require.NoError(t, err)
	defer lock.Release()
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); filepath.Base(target) == ".state.lots-lock" {
			info, err := os.Lstat(descriptor)
			require.NoError(t, err)
			assert.NotZero(t, info.Mode()&0o200)
			return
		}
	}
	t.Skip("this system does not list open files in /proc")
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
		assert.EqualError(t, Check(path), "cannot write "+path+": "+cause)
		assert.EqualError(t, Write(path, nil), "cannot write "+path+": "+cause)
	}
}

func TestOwnerAndModeStay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	require.NoError(t, os.WriteFile(path, nil, 0o640))
	if os.Chown(path, 1234, 4321) != nil {
		t.Skip("only root can give a file away")
	}
	require.NoError(t, Write(path, nil))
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
	assert.ErrorIs(t, Check(path), fs.ErrPermission)
}

func TestLockWaitsAndGivesWay(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "state")
	lock, err := NewLock(t.Context(), path, func() { t.Error("nobody holds the lock") })
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = NewLock(ctx, path, cancel)
	require.ErrorIs(t, err, context.Canceled)
	lock.Release()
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
	assert.ErrorIs(t, Write(path, []byte("new")), syscall.EIO)
}
