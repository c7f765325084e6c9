package writing

import (
	"container/list"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/source"
)

// successMarker is the empty file by which Spark and Hadoop know a folder that was written to the end.
const successMarker = "_SUCCESS"

// destination is where one run's files go. It serves one goroutine at a time.
//
// Where it can, it stages the whole target beside the old one, and puts it in place in one step: a single file, or a
// local folder. Otherwise it stages files inside the target and moves them one by one, and only after the last of them
// takes any old file away. So at every moment either all the old data is there, or all the new.
type destination struct {
	*Target
	parts

	id      string
	store   storage
	root    string // the target's path, with links followed
	stopped func() error

	staging    string // empty until there may be something to clean up
	movesWhole bool
	isIgnored  bool // something is there already, and the mode says to leave it
}

func newDestination(t *Target, stopped func() error) *destination {
	d := &destination{
		Target: t, id: uuid.NewString(), root: t.path, stopped: stopped,
		parts: parts{byFolder: map[string]*list.Element{}, counts: map[string]int{}},
	}
	if d.store = (remote{t.system}); t.system == nil {
		d.store = openDisk(disk{})
	}
	return d
}

// through does some work on the files, on the host's thread if they are the host's.
func (d *destination) through(host source.Host, work func() error) error {
	if d.system == nil {
		host = source.Direct{}
	}

	err := host.Do(work)
	if _, ours := errors.AsType[*errs.Error](err); ours || err == nil {
		return err
	}
	return errs.WriteFailed.New("Cannot write %s: %w.", d.path, err)
}

// begin looks at what is there, and chooses the staging. It changes nothing.
func (d *destination) begin() error {
	if d.system == nil {
		d.root = followLinks(d.path)
	}

	found, err := d.admit()
	if err != nil || d.isIgnored {
		return err
	}
	if err := d.checkOld(found); err != nil {
		return err
	}

	replacesAll := found == nothing && d.node.Mode != plan.Append || d.node.Mode == plan.Overwrite && !d.isDynamic
	d.movesWhole = d.node.SingleFile || d.system == nil && replacesAll && (found != aFolder || isMovable(d.root))
	if !d.movesWhole && found == aFile {
		return errs.PathExists.New("Cannot write files into %s, which is a file itself.", d.path)
	}

	// Old data is given up only for new data that would survive a loss of power.
	if d.system == nil && found != nothing && d.node.Mode == plan.Overwrite {
		d.store = openDisk(disk{syncs: true, stopped: d.stopped})
	}

	if d.staging = d.root + "/_temporary-" + d.id; d.movesWhole {
		d.staging = d.root[:strings.LastIndexByte(d.root, '/')+1] + ".fuseline-" + d.id + ".tmp"
	}
	return nil
}

// admit applies the save mode to what is at the target now.
func (d *destination) admit() (presence, error) {
	found, err := d.store.look(d.root)
	if err == nil && found != nothing && d.node.Mode == plan.ErrorIfExists {
		err = errs.PathExists.New("Something exists at %s already. Use the mode overwrite to replace it.", d.path)
	}
	d.isIgnored = found != nothing && d.node.Mode == plan.Ignore
	return found, err
}

func (d *destination) checkOld(found presence) error {
	switch {
	case found != aFolder:
		return nil
	case d.node.SingleFile:
		return errs.PathExists.New("Cannot write a single file at %s, which is a folder.", d.path)
	case d.system == nil && d.node.Mode == plan.Overwrite && !d.isDynamic && holdsOwnFolder(d.root):
		return errs.UnsafeOverwrite.New("Overwriting %s would delete the working or the home folder.", d.path)
	}

	for log, format := range map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"} {
		if found, err := d.store.look(d.root + "/" + log); err != nil {
			return err
		} else if found == aFolder {
			return errs.UnsupportedFeature.New("The folder %s holds a table in the %s format, which cannot be written.",
				d.path, format)
		}
	}
	return nil
}

// commit puts the staged files, which are whole, in place.
func (d *destination) commit() error {
	if !d.movesWhole {
		return d.merge()
	}

	if !d.node.SingleFile {
		if err := d.extend(d.newPart(successMarker), nil, true); err != nil {
			return err
		}
	}
	if _, err := d.admit(); err != nil || d.isIgnored { // another writer may have come first
		return err
	}
	return d.store.Move(d.staging, d.root)
}

// merge moves the files into the target, and then takes away those that they replace.
func (d *destination) merge() error {
	present, err := d.store.files(d.root)
	if err != nil {
		return err
	}
	if !slices.Contains(present, successMarker) {
		if err := d.extend(d.newPart(successMarker), nil, true); err != nil {
			return err
		}
	}

	var moves []move
	for _, p := range d.all {
		moves = append(moves, move{p.staged, d.root + "/" + p.name})
	}

	// Locally the old files are moved into the staging, which can be undone. A host would have to copy them.
	replaced := d.replaced(present)
	if d.system == nil {
		for _, name := range replaced {
			moves = append(moves, move{d.root + "/" + name, d.staging + "/old/" + name})
		}
		return d.moveAll(moves)
	}

	if err := d.moveAll(moves); err != nil {
		return err
	}
	for _, name := range replaced {
		if err := d.store.Remove(d.root + "/" + name); err != nil {
			return errs.WriteFailed.New("All the new files are in %s, but old ones such as %s could not be removed: %w.",
				d.path, name, err)
		}
	}
	return nil
}

// replaced returns the files and folders below the target that the write does away with, given the files there.
func (d *destination) replaced(present []string) (names []string) {
	if d.node.Mode != plan.Overwrite {
		return nil
	}

	kept := map[string]bool{successMarker: true, strings.TrimPrefix(d.staging, d.root+"/") + "/": true}
	filled := map[string]bool{} // the folders with new files at some depth
	for _, p := range d.all {
		for i := range len(p.folder) {
			filled[p.folder[:i+1]] = p.folder[i] == '/'
		}
	}

	for _, file := range present {
		// What goes is the outermost folder around the file that has nothing new, or else the file.
		name, inNewFolder := "", false
		for step := range strings.SplitAfterSeq(file, "/") {
			inNewFolder = inNewFolder || d.counts[name] > 0
			if name += step; !filled[name] {
				break
			}
		}

		if !kept[name] && !filled[name] && name != "" && (inNewFolder || !d.isDynamic) {
			kept[name], names = true, append(names, strings.TrimSuffix(name, "/"))
		}
	}
	return names
}

type move struct{ from, to string }

// moveAll makes all the moves, or none.
func (d *destination) moveAll(moves []move) error {
	for i, m := range moves {
		err := d.store.Move(m.from, m.to)
		if err == nil {
			continue
		}

		// A host's move is a copy and a removal, and may have failed between the two.
		if d.system != nil {
			_ = d.store.Remove(m.to)
		}
		return d.undo(moves[:i], err)
	}
	return nil
}

func (d *destination) undo(made []move, cause error) error {
	for _, m := range slices.Backward(made) {
		var err error
		if strings.HasPrefix(m.from, d.staging+"/") {
			err = d.store.Remove(m.to)
		} else {
			err = d.store.Move(m.to, m.from)
		}

		if err != nil {
			staging := d.staging
			d.staging = "" // it may hold old files
			return errs.WriteFailed.New("Cannot write %s: %w. Nor could that be undone (%v), so some new files "+
				"remain there, and any old ones that are missing are in %s.", d.path, cause, err, staging)
		}
	}
	return cause
}

// cleanUp removes the staging: unfinished files after a failure, and old ones after a success.
func (d *destination) cleanUp() {
	if d.staging != "" {
		_ = d.store.Remove(d.staging) // what stays behind is hidden from readers
	}
}
