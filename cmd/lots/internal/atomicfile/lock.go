package atomicfile

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry    = 10 * time.Millisecond
	lockPatience = time.Second // a shorter wait is not worth a message
)

// A Lock is one process's turn at a file.
//
// A replaced file is a new file, so the lock is on another beside it. That one
// is removed afterwards; if a crash leaves it, it stands in nobody's way.
type Lock struct {
	path string
	temp string // has the same name every time, so that kills cannot pile them up
	held *flock.Flock
}

// NewLock waits until no other process holds the lock of path, which need not
// exist, and takes it. If the wait proves long, it calls waiting once.
func NewLock(ctx context.Context, path string, waiting func()) (*Lock, error) {
	target, _, err := inspect(path)
	if err != nil {
		return nil, explain(path, err)
	}
	hidden := "." + filepath.Base(target) + ".lots-"
	waiting = sync.OnceFunc(waiting)
	for start := time.Now(); ; {
		// NFS locks only a file that is open for writing. Other file systems also
		// lock one that we may just read, such as another user's.
		held, err := tryLock(folder(target)+hidden+"lock", os.O_RDWR)
		if errors.Is(err, fs.ErrPermission) {
			held, err = tryLock(folder(target)+hidden+"lock", os.O_RDONLY)
		}
		if err != nil {
			return nil, explain(path, err)
		}
		if held != nil {
			_ = os.Remove(folder(target) + hidden + "tmp") // there if the last holder was killed
			return &Lock{path, hidden + "tmp", held}, nil
		}
		if time.Since(start) > lockPatience {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockRetry):
		}
	}
}

// tryLock returns nil if the lock is taken. It lets go of a file that its last holder
// removed in the meantime, since a third process may have locked a new one of that name.
func tryLock(path string, mode int) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|mode), flock.SetPermissions(0o666))
	if held, err := lock.TryLock(); !held {
		return nil, err
	}
	locked, err := lock.Stat()
	if err != nil {
		_ = lock.Unlock()
		return nil, err
	}
	if named, err := os.Stat(path); err != nil || !os.SameFile(locked, named) {
		return nil, lock.Unlock()
	}
	return lock, nil
}

// Replace is like [Write]. It calls ready once the disk has found room for the new
// content, and keeps the old content if that fails.
func (l *Lock) Replace(data []byte, ready func() error) error {
	var notReady error
	err := replace(l.path, l.temp, data, func() error {
		notReady = ready()
		return notReady
	})
	return cmp.Or(notReady, explain(l.path, err))
}

// Append adds data to the end of the file, and returns once the disk has it. After
// an error the file has its old content, but a kill can leave a part of data there.
func (l *Lock) Append(data []byte) error {
	target, old, err := inspect(l.path)
	if err != nil {
		return explain(l.path, err)
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return explain(l.path, err)
	}
	_, err = file.Write(data)
	switch err = cmp.Or(err, file.Sync(), file.Close()); {
	case err != nil && old != nil:
		_ = os.Truncate(target, old.Size())
	case err != nil:
		_ = os.Remove(target)
	case old == nil:
		err = syncFolder(folder(target))
	}
	return explain(l.path, err)
}

// Release ends the turn.
func (l *Lock) Release() {
	err := os.Remove(l.held.Path())
	_ = l.held.Unlock() // the end of the process would do as well
	if err != nil {
		_ = os.Remove(l.held.Path()) // Windows removes only a file that nobody has open
	}
}
