package writing

import (
	"errors"
	"io/fs"
	"strings"

	"fuseline/engine/files"
)

// System is a file system of the host's that can also be written.
type System interface {
	files.System
	changer
}

// changer is every way in which a write changes files.
type changer interface {
	// Write adds data to a file that has offset bytes so far. With none it creates the file, and any folders above it.
	Write(path string, offset int64, data []byte, isLast bool) error

	// Move gives a finished file another path, in place of whatever is there.
	Move(from, to string) error

	// Remove deletes a file, finished or not, or a folder and all that is in it. There may be nothing at the path.
	Remove(path string) error
}

// storage is where files are. All the I/O of a write goes through it.
type storage interface {
	changer

	look(path string) (presence, error)

	// files returns the paths of those at any depth below a folder, from there on.
	files(folder string) ([]string, error)
}

// presence is what there is at a path.
type presence uint8

const (
	nothing presence = iota
	aFile
	aFolder
)

// remote is the storage of a host.
type remote struct{ System }

func (r remote) look(path string) (presence, error) {
	switch entries, err := r.List(path); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nothing, err
	case len(entries) == 0:
		return nothing, nil
	case len(entries) == 1 && entries[0].Path == path:
		return aFile, nil
	default:
		return aFolder, nil
	}
}

func (r remote) files(folder string) (names []string, err error) {
	entries, err := r.List(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	for _, entry := range entries {
		if name, below := strings.CutPrefix(entry.Path, folder+"/"); below {
			names = append(names, name)
		}
	}
	return names, nil
}
