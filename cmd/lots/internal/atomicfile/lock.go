package atomicfile

import (
	"context"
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

// Lock waits until no other process holds the lock of path, which need not
// exist, and takes it. If the wait proves long, it calls waiting once.
//
// A replaced file is a new file, so the lock is on another beside it. That one
// is removed afterwards; if a crash leaves it, it stands in nobody's way.
func Lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	f := &File{path: path}
	if _, err := f.inspect(); err != nil {
		return nil, f.explain(err)
	}
	lock := flock.New(folder(f.target)+"."+filepath.Base(f.target)+".lots-lock", flock.SetPermissions(0o666))
	waiting = sync.OnceFunc(waiting)
	for start := time.Now(); ; {
		held, err := tryLock(lock)
		if err != nil {
			return nil, f.explain(err)
		}
		if held {
			return func() { release(lock) }, nil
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

// tryLock lets go of a file that its last holder removed in the meantime, since
// a third process may have locked a new one of that name.
func tryLock(lock *flock.Flock) (bool, error) {
	if held, err := lock.TryLock(); !held {
		return false, err
	}
	locked, err := lock.Stat()
	if err != nil {
		_ = lock.Unlock()
		return false, err
	}
	if named, err := os.Stat(lock.Path()); err != nil || !os.SameFile(locked, named) {
		return false, lock.Unlock()
	}
	return true, nil
}

func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock() // the end of the process would do as well
	if err != nil {
		_ = os.Remove(lock.Path()) // Windows removes only a file that nobody has open
	}
}
