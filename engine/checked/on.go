//go:build checked

package checked

// On says whether this is the checked build.
const On = true

type extent struct{ bytes int }

func (e *extent) set(bytes int) { e.bytes = bytes }
func (e *extent) get() int      { return e.bytes }
