package lootfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// osFS takes any path that the operating system does, unlike os.DirFS.
type osFS struct{}

func (osFS) Open(name string) (fs.File, error)     { return os.Open(name) }
func (osFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

const stdinName = "standard input"

func (ld *load) isStdin(path string) bool { return path == "-" && ld.Stdin != nil }

func (ld *load) displayName(path string) string {
	if ld.isStdin(path) {
		return stdinName
	}
	return path
}

// open hands the contents of a file to read, or reports why it cannot.
func (ld *load) open(path string, read func(name string, r io.Reader)) {
	if ld.isStdin(path) {
		read(stdinName, ld.Stdin)
		return
	}
	f, err := ld.fsys.Open(path)
	if err != nil {
		ld.failRead(path, err)
		return
	}
	defer func() { _ = f.Close() }() // nothing was written
	switch info, err := f.Stat(); {
	case err == nil && info.IsDir():
		ld.giveUpf(loot.Pos{File: path}, "this is a folder: name a file in it")
	case err == nil && info.Size() > sheet.MaxBytes:
		ld.giveUpf(loot.Pos{File: path}, "the file is larger than the limit of %d GiB", sheet.MaxBytes>>30)
	default:
		read(path, f)
	}
}

// readPath reads a file or folder that the caller named.
func (ld *load) readPath(path string) {
	if !ld.isStdin(path) {
		if path != "" {
			path = ld.join(path) // cleans it, which an fs.FS insists on
		}
		if info, err := fs.Stat(ld.fsys, path); err == nil && info.IsDir() {
			if found, ok := ld.readFolder(path, 0); ok && found == 0 {
				ld.giveUpf(loot.Pos{File: path}, "the folder has no .yaml, .yml, .json, .csv, .tsv or .xlsx file")
			}
			return
		}
	}
	if isLockFile(filepath.Base(path)) && formats[extension(path)] == workbookFormat { // *.xlsx matches it
		ld.notef(loot.Pos{File: path}, "skipped, since it is the lock file of a workbook that is open")
		return
	}
	ld.readOnce(path)
}

// isLockFile recognizes what Excel and WPS keep beside a file that is open.
func isLockFile(name string) bool { return strings.HasPrefix(name, "~$") }

// readOnce reads a file, unless it was already reached by way of its folder.
func (ld *load) readOnce(path string) {
	key := path
	if _, onDisk := ld.fsys.(osFS); onDisk {
		if abs, err := filepath.Abs(path); err == nil {
			key = abs
		}
	}
	if !ld.seen[key] {
		ld.seen[key] = true
		ld.open(path, ld.readFile)
	}
}

// readFolder returns how many files of rules it found. It follows symbolic
// links, since a mounted configuration is made of them, and reports false once
// it has passed a limit.
func (ld *load) readFolder(folder string, depth int) (found int, ok bool) {
	if depth > maxFolderDepth {
		ld.giveUpf(loot.Pos{File: folder}, "folders nest deeper than the limit of %d: does a link lead back to its own folder?", maxFolderDepth)
		return 0, false
	}
	entries, err := fs.ReadDir(ld.fsys, folder)
	if err != nil {
		ld.failRead(folder, err)
		return 0, false
	}
	if ld.files += len(entries); ld.files > maxFiles {
		ld.giveUpf(loot.Pos{File: folder}, "there are more than the limit of %d files and folders: name a folder that holds only rules", maxFiles)
		return 0, false
	}
	exports := make(map[string]string)
	for _, entry := range entries {
		if formats[extension(entry.Name())] == sheetFormat {
			exports[stem(entry.Name())] = entry.Name()
		}
	}
	// Folders come first, so that a loop of links is refused before its files are read again and again.
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || isLockFile(name) {
			continue
		}
		path, mode := ld.join(folder, name), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			mode = 0 // a broken link is reported when it is opened
			if info, err := fs.Stat(ld.fsys, path); err == nil {
				mode = info.Mode()
			}
		}
		switch ext := extension(name); {
		case mode.IsDir():
			below, ok := ld.readFolder(path, depth+1)
			if found += below; !ok {
				return found, false
			}
		case formats[ext] == workbookFormat && exports[stem(name)] != "":
			ld.giveUpf(loot.Pos{File: path}, "this workbook lies beside %s, which may be an older copy of it: move one of them out of the folder", ld.join(folder, exports[stem(name)]))
		case formats[ext] != 0 && mode.IsRegular():
			files = append(files, path)
		case formats[ext] != 0:
			ld.giveUpf(loot.Pos{File: path}, "this is a pipe or a device, which is read only if it is named outright")
		case ext == ".txt":
			ld.leftOutf(loot.Pos{File: path}, "skipped: to load a .txt file, name it outright or rename it .csv")
		case slices.Contains([]string{".xls", ".xlsb", ".ods", ".et"}, ext):
			ld.giveUpf(loot.Pos{File: path}, "this kind of workbook cannot be read: save it as .xlsx or CSV, and move this file out of the folder")
		}
	}
	for _, path := range files {
		ld.readOnce(path)
	}
	return found + len(files), true
}

// stem is a file's name without its extension, in lower case.
func stem(name string) string { return strings.TrimSuffix(strings.ToLower(name), extension(name)) }
