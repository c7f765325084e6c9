package files

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
)

// File is a file of a table.
type File struct {
	Entry

	// Root is the path, given or matched by a pattern, under which the file was found. It may be the file's own.
	Root string
}

// lister is a file system as a tree of folders.
type lister interface {
	stat(path string) (Entry, error)
	list(folder string) ([]Entry, error)
}

type finder struct {
	lister

	cancel *cancel.Flag
	found  []File
}

// Find returns the files that the paths name, path by path and then in the order of their names. A folder stands for
// all that is under it, except names that start with _ or a dot. A path that does not exist is taken as a pattern,
// with *, ?, [a-z], {this,that}, and ** for any number of folders. Find is called on the host's thread.
func Find(system System, paths []string, flag *cancel.Flag) ([]File, error) {
	f := finder{lister: disk{flag}, cancel: flag}
	if system != nil {
		f.lister = newTree(system)
	}

	for _, given := range paths {
		full, err := Resolve(system, given)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(f.find(full), flag.Err()); err != nil {
			return nil, explainListing(given, err)
		}
	}
	return f.found, nil
}

// Resolve returns a path as Find spells it: a local one is made absolute, so that it outlives a change of folder.
func Resolve(system System, given string) (string, error) {
	switch scheme, _, _ := strings.Cut(given, "://"); {
	case given == "":
		return "", errs.EmptyLocation.New("The path is empty.")
	case system != nil:
		return strings.TrimSuffix(given, "/"), nil
	case IsRemote(given):
		return "", errs.UnsupportedFeature.New("Cannot read %s: the host serves no file system for %s://.", given, scheme)
	}

	full, err := filepath.Abs(localPath(given))
	return full, explainListing(given, err)
}

// IsRemote reports whether a path has a scheme, such as s3://, that only a host's System can serve.
func IsRemote(path string) bool {
	scheme, _, found := strings.Cut(path, "://")
	return found && scheme != "file" && !strings.Contains(scheme, "/")
}

func explainListing(given string, err error) error {
	if _, ours := errors.AsType[*errs.Error](err); ours || err == nil {
		return err
	}
	if errors.Is(err, errNothing) {
		return errs.PathNotFound.New("Nothing exists at the path %s.", given)
	}
	return errs.UnreadableFile.New("Cannot list the files at %s: %w.", given, err)
}

var errNothing = errors.New("nothing matches")

func (f *finder) find(full string) error {
	entry, err := f.stat(full)
	roots := []Entry{entry}
	if err != nil && strings.ContainsAny(full, wildcards) {
		roots, err = f.glob(full)
	}

	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(roots) == 0:
		return errNothing
	case err != nil:
		return err
	}

	for _, root := range roots {
		if err := f.walk(root, root.Path); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) walk(entry Entry, root string) error {
	if !entry.isFolder {
		f.found = append(f.found, File{entry, root})
		return nil
	}

	children, err := f.children(entry.Path)
	if err != nil {
		return err
	}
	for _, child := range children {
		if isHidden(path.Base(child.Path)) {
			continue
		}
		if err := f.walk(child, root); err != nil {
			return err
		}
	}
	return nil
}

// isHidden reports whether a name is one that writers give to what is not data, or is not finished.
func isHidden(name string) bool {
	return strings.HasPrefix(name, "_") && !strings.Contains(name, "=") ||
		strings.HasPrefix(name, ".") || strings.HasSuffix(name, "._COPYING_")
}

// children lists a folder in order. It refuses the folder of a table format, whose log alone says which files count.
func (f *finder) children(folder string) ([]Entry, error) {
	entries, err := f.list(folder)
	if err = cmp.Or(f.cancel.Err(), err); err != nil {
		return nil, err
	}

	for _, entry := range entries {
		if format := f.tableFormat(entry); format != "" {
			return nil, errs.UnsupportedFeature.New(
				"The folder %s holds a table in the %s format, which is not supported. "+
					"Reading its files directly would bring deleted rows back.", folder, format)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

// tableFormat returns the table format that keeps its log in the entry, or "".
func (f *finder) tableFormat(entry Entry) string {
	if !entry.isFolder {
		return ""
	}

	switch path.Base(entry.Path) {
	case "_delta_log":
		return "Delta Lake"
	case ".hoodie":
		return "Hudi"
	case "metadata":
		// A failure to list shows when the folder is walked.
		inside, _ := f.list(entry.Path)
		isSnapshot := func(e Entry) bool { return strings.Contains(path.Base(e.Path), ".metadata.json") }
		if slices.ContainsFunc(inside, isSnapshot) {
			return "Iceberg"
		}
	}
	return ""
}
