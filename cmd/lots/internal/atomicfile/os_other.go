//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// On Windows a new file takes its access rights from the folder, and a folder
// cannot be synced.

func keepOwner(*os.File, fs.FileInfo) error { return nil }

func syncFolder(string) error { return nil }
