package parquet

import (
	"bytes"
	"sync"
	"weak"
)

// recentFooters lets the tasks that a host cuts one file into decode its footer once between them. A footer is known by
// its very bytes, so a file that has been replaced cannot get the old one, and is kept only while someone still uses it.
var recentFooters recent

type recent struct {
	sync.Mutex
	footers [16]weak.Pointer[footer]
	next    int
}

// find returns nil if no footer that is still in memory has the given bytes, at the given place in its file.
func (r *recent) find(encoded []byte, dataEnd int64) *footer {
	r.Lock()
	footers := r.footers
	r.Unlock()

	for _, pointer := range footers {
		if f := pointer.Value(); f != nil && f.dataEnd == dataEnd && bytes.Equal(f.encoded, encoded) {
			return f
		}
	}
	return nil
}

func (r *recent) add(f *footer) {
	r.Lock()
	defer r.Unlock()
	r.footers[r.next], r.next = weak.Make(f), (r.next+1)%len(r.footers)
}
