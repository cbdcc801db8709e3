package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// descriptorFolder matches where a process's open files have names.
var descriptorFolder = regexp.MustCompile(`^/(dev|proc/\d+(/task/\d+)?)/fd$`)

// followLinks returns where path leads, even if nothing is there yet. It refuses
// a name for an open file, such as /dev/stderr, which a shell may be appending to.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(folder(path)); err == nil && descriptorFolder.MatchString(dir) {
			return "", errors.New("it names an open stream, not a file")
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = folder(path) + link
		}
		path = link
	}
	return path, nil
}

// folder returns path without its last name, ready for another to be appended.
// Unlike filepath.Dir and Join, it does not cancel ".." against a linked folder.
func folder(path string) string {
	if dir, _ := filepath.Split(path); dir != "" {
		return dir
	}
	return "." + string(filepath.Separator)
}

// Same reports whether two paths are one file, or would be once it is created.
func Same(a, b string) bool {
	a, errA := followLinks(a)
	b, errB := followLinks(b)
	return errA == nil && errB == nil &&
		(sameNow(a, b) || filepath.Base(a) == filepath.Base(b) && sameNow(folder(a), folder(b)))
}

func sameNow(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
