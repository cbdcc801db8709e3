// Package atomicfile changes a file all at once or not at all, and lets processes
// take turns at it.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
)

// Write replaces the file at path, which need not exist, and returns once the disk
// has the new content. An existing file keeps its owner and mode, and a symbolic
// link keeps pointing at it. A device, a pipe or a file that the user may not
// write is refused.
func Write(path string, data []byte) error {
	return explain(path, replace(path, randomName(), data, func() error { return nil }))
}

var errOnlyChecking = errors.New("only checking")

// Check returns the error that Write would, so that long work can fail early.
func Check(path string) error {
	err := replace(path, randomName(), nil, func() error { return errOnlyChecking })
	if errors.Is(err, errOnlyChecking) {
		return nil
	}
	return explain(path, err)
}

func randomName() string { return fmt.Sprintf(".lots-%016x.tmp", rand.Uint64()) }

var syncRename = syncFolder // a variable for tests, which cannot cut the power

// replace writes data to a new file named temp, beside the file at path. If ready
// then succeeds, it renames the new file over the old.
func replace(path, temp string, data []byte, ready func() error) error {
	target, old, err := inspect(path)
	if err == nil && old != nil {
		err = checkWritable(path)
	}
	if err != nil {
		return err
	}
	temp = folder(target) + temp
	if err = writeNew(temp, data, old); err == nil {
		err = ready()
	}
	if err == nil {
		err = os.Rename(temp, target)
	}
	if err != nil {
		_ = os.Remove(temp)
		return err
	}
	return syncRename(folder(target))
}

// writeNew makes a file with the owner and mode of old, which may be nil.
func writeNew(path string, data []byte, old fs.FileInfo) error {
	perm := fs.FileMode(0o666) // unlike os.CreateTemp, this leaves the choice to the umask
	if old != nil {
		perm = 0o600 // until it has the old file's group
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old != nil {
		if err = keepOwner(file, old); err == nil {
			_ = file.Chmod(old.Mode()) // some file systems have no permissions
		}
	}
	if err == nil {
		_, err = file.Write(data)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

// inspect returns where path leads, and the file that is there now, if any.
func inspect(path string) (target string, old fs.FileInfo, err error) {
	if target, err = followLinks(path); err != nil {
		return "", nil, err
	}
	old, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return target, nil, nil
	case err != nil:
	case !old.Mode().IsRegular():
		err = errors.New("not a regular file")
	case old.Mode().Perm()&0o222 == 0: // binds root too
		err = errors.New("the file is read-only")
	}
	return target, old, err
}

// checkWritable asks for the file's permission, as a rename asks only for the folder's.
// It must wait for the lock: on Windows, an open file would make the holder's rename fail.
func checkWritable(path string) error {
	probe, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return probe.Close()
}

// explain names the caller's path in err, in place of a temporary one.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
