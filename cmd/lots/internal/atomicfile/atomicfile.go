// Package atomicfile replaces a file all at once, or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// A File is the next content of a path. It is written beside the path, which
// keeps its old content until Commit.
type File struct {
	path   string // as the caller gave it, for messages
	target string // path with symbolic links followed
	temp   *os.File
	done   bool
}

// Create starts a replacement for path, which need not exist. An existing file
// keeps its permissions, and a symbolic link keeps pointing at it. A device, a
// pipe or a read-only file is refused. The caller should defer Discard.
func Create(path string) (*File, error) {
	f := &File{path: path, target: followLinks(path)}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, f.explain(err)
	case !old.Mode().IsRegular():
		return nil, f.explain(errors.New("not a regular file"))
	case old.Mode().Perm()&0o222 == 0:
		return nil, f.explain(errors.New("the file is read-only"))
	}

	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	perm := fs.FileMode(0o666)
	if old != nil {
		perm = old.Mode().Perm()
	}
	dir, _ := filepath.Split(f.target)
	name := fmt.Sprintf("%s.lots-%016x.tmp", dir, rand.Uint64())
	if f.temp, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm); err != nil {
		return nil, f.explain(err)
	}
	if old != nil {
		_ = f.temp.Chmod(perm) // undoes the umask; some file systems have no permissions
	}
	return f, nil
}

// followLinks returns where path leads, even if nothing is there yet.
func followLinks(path string) string {
	for range maxLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			// Not filepath.Join: it would cancel ".." against a linked folder.
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return path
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

// Commit flushes the new content to the disk and puts it in place.
func (f *File) Commit() error {
	err := f.temp.Sync()
	if err == nil {
		err = f.temp.Close()
	}
	if err == nil {
		err = os.Rename(f.temp.Name(), f.target)
	}
	f.done = err == nil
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
