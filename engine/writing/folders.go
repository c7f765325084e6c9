package writing

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"fuseline/engine/files"
	"fuseline/engine/function/cast"
	"fuseline/engine/keys"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// maxSorted is the most rows that a worker sorts into folders at a time.
const maxSorted = 64 << 10

// folderPacker is the packer of a partitioned write. It holds the rows of many tiles before it packs them, so that a
// piece has more than a row or two even if there are thousands of folders.
type folderPacker struct {
	*packer
	formatters []cast.Formatter

	held     *store.Table
	byKey    map[string]*folderRows
	folders  []*folderRows
	key      []byte
	gathered vector.Tile
}

type folderRows struct {
	name string
	rows []int32 // of held
}

func newFolderPacker(p *packer) *folderPacker {
	f := &folderPacker{packer: p, byKey: map[string]*folderRows{}}
	for _, field := range pick(p.fields, p.partitions) {
		f.formatters = append(f.formatters, cast.NewFormatter(field.Type, p.env))
	}
	for _, field := range pick(p.fields, p.stored) {
		f.gathered.Columns = append(f.gathered.Columns, vector.New(field.Type))
	}
	f.held = newTable(p.account, f.gathered.Columns)
	return f
}

func newTable(account *memory.Account, columns []*vector.Vector) *store.Table {
	ts := make([]*types.Type, len(columns))
	for i, column := range columns {
		ts[i] = column.Type
	}
	return store.NewTable(account, ts)
}

func (f *folderPacker) Write(in *vector.Tile) error {
	next := int32(f.held.Len())
	for row := range in.Live.Rows() {
		f.key = f.key[:0]
		for _, column := range f.partitions {
			f.key = keys.EncodeExact(f.key, in.Columns[column], row)
		}

		folder := f.byKey[string(f.key)]
		if folder == nil {
			folder = f.addFolder(f.nameOf(in, row))
		}
		folder.rows = append(folder.rows, next)
		next++
	}
	return f.held.Append(f.storedColumns(in))
}

// addFolder ties the current key to a folder. NULL and the empty string share one, so it may be there already.
func (f *folderPacker) addFolder(name string) *folderRows {
	const notAKey = "\xff"

	folder := f.byKey[notAKey+name]
	if folder == nil {
		folder = &folderRows{name: name}
		f.byKey[notAKey+name], f.folders = folder, append(f.folders, folder)
	}
	f.byKey[string(f.key)] = folder
	return folder
}

func (f *folderPacker) IsFull() bool {
	return f.held.Len() >= min(f.limits.sorted/f.rowBytes, maxSorted) && f.held.Len() > 0
}

func (f *folderPacker) Take() (operator.Parcel, error) {
	for _, folder := range f.folders {
		for rest := folder.rows; len(rest) > 0; {
			rows := rest[:min(len(rest), vector.TileRows)]
			rest = rest[len(rows):]

			f.gathered.Fill(len(rows))
			for i, column := range f.gathered.Columns {
				f.held.Gather(column, i, rows)
			}
			if err := f.pack(folder.name, &f.gathered); err != nil {
				return nil, err
			}
		}
	}

	f.held.Free()
	f.held, f.folders = newTable(f.account, f.gathered.Columns), f.folders[:0]
	clear(f.byKey)
	return f.packer.Take()
}

// nameOf returns the path of a row's folder below the target, with a slash at the end.
func (f *folderPacker) nameOf(in *vector.Tile, row int) string {
	var name []byte
	for i, column := range f.partitions {
		var value []byte
		if v := in.Columns[column]; !v.IsNull(row) {
			value = f.formatters[i](nil, v, row)
		}
		if len(value) == 0 {
			value = []byte(files.NullPartition)
		}

		// A name that starts with a dot would hide the folder from readers.
		label, hidden := strings.CutPrefix(f.fields[column].Name, ".")
		if hidden {
			name = append(name, "%2E"...)
		}
		name = append(appendEscaped(append(appendEscaped(name, label), '='), string(value)), '/')
	}
	return string(name)
}

// appendEscaped writes as %XX what Spark does, and any byte that is not UTF-8. So text is never more than one name.
func appendEscaped(out []byte, text string) []byte {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r < ' ' || r == utf8.RuneError && size == 1 || strings.ContainsRune("\"#%'*/:=?\\\x7f{[]^", r) {
			out = fmt.Appendf(out, "%%%02X", text[0])
		} else {
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return out
}
