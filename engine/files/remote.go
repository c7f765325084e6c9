package files

import (
	"errors"
	"io/fs"
	"strings"

	"fuseline/engine/errs"
)

// tree gives folders to a System, which has only files. It lists each path once, with all that is under it.
type tree struct {
	system  System
	listed  map[string]Entry // the paths that have been listed, whether or not anything is there
	entries map[string]Entry
	folders map[string][]Entry
}

func newTree(system System) *tree {
	return &tree{system: system, listed: map[string]Entry{}, entries: map[string]Entry{}, folders: map[string][]Entry{}}
}

func (t *tree) stat(path string) (Entry, error) {
	if _, listed := t.listed[path]; !listed && !hasAncestor(path, t.listed) {
		if err := t.load(path); err != nil {
			return Entry{}, err
		}
	}

	entry, ok := t.entries[path]
	if !ok {
		return Entry{}, fs.ErrNotExist
	}
	return entry, nil
}

// list is only asked for what stat has found.
func (t *tree) list(folder string) ([]Entry, error) { return t.folders[folder], nil }

func (t *tree) load(root string) error {
	found, err := t.system.List(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	t.listed[root] = Entry{}
	for _, file := range found {
		if file.Path != root && !strings.HasPrefix(file.Path, root+"/") || file.Size < 0 {
			return errs.UnreadableFile.New(
				"Asked to list %s, the host gave %s of %d bytes, which cannot be there.", root, file.Path, file.Size)
		}

		// Some stores mark a folder with an empty object whose name ends in a slash.
		if !strings.HasSuffix(file.Path, "/") {
			t.add(file)
		}
	}
	return nil
}

// add records an entry and the folders above it.
func (t *tree) add(entry Entry) {
	if _, known := t.entries[entry.Path]; known {
		return
	}

	t.entries[entry.Path] = entry
	if slash := strings.LastIndexByte(entry.Path, '/'); slash > 0 {
		parent := entry.Path[:slash]
		t.folders[parent] = append(t.folders[parent], entry)
		t.add(Entry{Path: parent, isFolder: true})
	}
}
