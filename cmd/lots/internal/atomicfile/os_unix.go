//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(f *os.File, old fs.FileInfo) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), old.Sys().(*syscall.Stat_t)
	if (have.Uid != want.Uid || have.Gid != want.Gid) && f.Chown(int(want.Uid), int(want.Gid)) != nil {
		return errors.New("its owner or group would change; run as its owner, or work on a copy")
	}
	return nil
}

// syncFolder makes a rename last through a power cut, where the folder can be
// read and its file system can sync one.
func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err == nil {
		err = dir.Sync()
		_ = dir.Close()
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
