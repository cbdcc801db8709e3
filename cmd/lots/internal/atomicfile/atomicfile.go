// Package atomicfile replaces a file all at once or not at all, and lets
// processes take turns at it.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
)

// A File is the next content of a path. It is written beside the path, which
// keeps its old content until Commit.
type File struct {
	path   string // as the caller gave it, for messages
	target string // path with symbolic links followed
	temp   *os.File
	done   bool
}

// Create starts a replacement for path, which need not exist. An existing file
// keeps its owner and mode, and a symbolic link keeps pointing at it. A device,
// a pipe or a file that the user may not write is refused. The caller should
// defer Discard.
func Create(path string) (*File, error) {
	f := &File{path: path}
	old, err := f.inspect()
	if err == nil && old != nil {
		err = checkWritable(path)
	}
	if err != nil {
		return nil, f.explain(err)
	}

	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	perm := fs.FileMode(0o666)
	if old != nil {
		perm = 0o600 // until it has the old file's group
	}
	name := fmt.Sprintf("%s.lots-%016x.tmp", folder(f.target), rand.Uint64())
	if f.temp, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm); err != nil {
		return nil, f.explain(err)
	}
	if old != nil {
		if err := keepOwner(f.temp, old); err != nil {
			f.Discard()
			return nil, f.explain(err)
		}
		_ = f.temp.Chmod(old.Mode()) // some file systems have no permissions
	}
	return f, nil
}

// inspect finds the target, and returns the file that is there now, if any.
func (f *File) inspect() (old fs.FileInfo, err error) {
	if f.target, err = followLinks(f.path); err != nil {
		return nil, err
	}
	old, err = os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !old.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case old.Mode().Perm()&0o222 == 0: // binds root too
		return nil, errors.New("the file is read-only")
	}
	return old, nil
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

// Write appends to the new content.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.temp.Write(p)
	return n, f.explain(err)
}

// Set makes p the whole new content. It overwrites in place, so room that an
// earlier Set found on the disk is not given up.
func (f *File) Set(p []byte) error {
	if _, err := f.temp.WriteAt(p, 0); err != nil {
		return f.explain(err)
	}
	return f.Truncate(int64(len(p)))
}

// Truncate drops all but the first size bytes of the new content. No Write may
// follow it.
func (f *File) Truncate(size int64) error { return f.explain(f.temp.Truncate(size)) }

var syncRename = syncFolder // a variable for tests, which cannot cut the power

// Commit puts the new content in place, and returns once the disk has both the
// content and the rename.
func (f *File) Commit() error {
	err := f.temp.Sync()
	if err == nil {
		err = f.temp.Close()
	}
	if err == nil {
		err = os.Rename(f.temp.Name(), f.target)
	}
	if f.done = err == nil; f.done {
		err = syncRename(folder(f.target))
	}
	return f.explain(err)
}

// Discard drops the new content, unless it was committed.
func (f *File) Discard() {
	if !f.done {
		_ = f.temp.Close()
		_ = os.Remove(f.temp.Name())
		f.done = true
	}
}

// explain names the caller's path in err, in place of the temporary one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}
