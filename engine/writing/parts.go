package writing

import (
	"container/list"
	"fmt"
)

// A folder's file is ended, and the next begun, at either of these.
const (
	maxPartBytes  = 1 << 30
	maxPartBlocks = 4096
)

// An unfinished local file costs only the notes for its footer, but a host keeps an upload and its buffer for each.
// Beyond these, the file that has waited longest for a block is ended.
const (
	maxOpenLocal  = 16 << 10
	maxOpenRemote = 32
)

// part is one file of a write.
type part struct {
	folder string
	name   string // its path below the target
	staged string
	size   int64
	notes  []any
}

// parts is the files of a write.
type parts struct {
	all      []*part
	open     list.List                // the unfinished ones, from the one that got a block longest ago
	byFolder map[string]*list.Element // of open
	counts   map[string]int           // how many each folder has had
}

// add writes a block at the end of its folder's file.
func (d *destination) add(b *block) (err error) {
	place := d.byFolder[b.folder]
	if place == nil {
		if place, err = d.beginFile(b.folder); err != nil {
			return err
		}
	}
	d.open.MoveToBack(place)

	p := place.Value.(*part)
	if err := d.extend(p, b.data, false); err != nil {
		return err
	}
	if b.note != nil {
		p.notes = append(p.notes, b.note)
	}

	if b.endsFile || !d.node.SingleFile && (p.size >= maxPartBytes || len(p.notes) >= maxPartBlocks) {
		return d.endFile(place)
	}
	return nil
}

func (d *destination) beginFile(folder string) (*list.Element, error) {
	if d.open.Len() == maxOpenLocal || d.system != nil && d.open.Len() == maxOpenRemote {
		if err := d.endFile(d.open.Front()); err != nil {
			return nil, err
		}
	}

	// The order of the names is that of the rows.
	name := fmt.Sprintf("%spart-%05d-%s%s", folder, d.counts[folder], d.id, d.format.Extension())
	p := d.newPart(name)
	p.folder = folder
	d.counts[folder]++

	d.byFolder[folder] = d.open.PushBack(p)
	return d.byFolder[folder], d.extend(p, d.format.Header(), false)
}

func (d *destination) newPart(name string) *part {
	p := &part{name: name, staged: d.staging}
	switch {
	case d.node.SingleFile:
	case d.movesWhole:
		p.staged += "/" + name
	default:
		// No pattern that finds the target's files finds one that a killed write has left behind.
		p.staged += fmt.Sprintf("/%d.tmp", len(d.all))
	}

	d.all = append(d.all, p)
	return p
}

func (d *destination) extend(p *part, data []byte, isLast bool) error {
	if len(data) == 0 && !isLast {
		return nil
	}

	offset := p.size
	p.size += int64(len(data))
	return d.store.Write(p.staged, offset, data, isLast)
}

func (d *destination) endFile(place *list.Element) error {
	p := d.open.Remove(place).(*part)
	delete(d.byFolder, p.folder)

	footer, err := d.format.Footer(p.notes)
	if p.notes = nil; err != nil {
		return err
	}
	return d.extend(p, footer, true)
}

// endFiles ends those that are unfinished. Without any rows there is still one, for its schema, unless it would need
// a partition folder.
func (d *destination) endFiles() error {
	if len(d.all) == 0 && len(d.partitions) == 0 {
		if _, err := d.beginFile(""); err != nil {
			return err
		}
	}

	for d.open.Len() > 0 {
		if err := d.endFile(d.open.Front()); err != nil {
			return err
		}
	}
	return nil
}
