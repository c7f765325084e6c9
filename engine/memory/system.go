package memory

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// DefaultLimit returns three quarters of the memory that the process may have: its container's, or else the machine's.
// The rest is for the host, and for the results that it keeps.
var DefaultLimit = sync.OnceValue(func() int64 {
	return containerLimit(os.DirFS("/"), physicalMemory()) / 4 * 3 &^ (1<<20 - 1)
})

// containerLimit returns the lowest limit on the control group of the process and those above it, or else physical.
//
// Inside a container the group's own folder is often mounted as the root, under a name that the process does not have.
// Walking up through the folders that are missing finds it there.
func containerLimit(root fs.FS, physical int64) int64 {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there are no groups

	limit := physical
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}

		mount, name := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			mount, name = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}

		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, name)) // a missing file, like "max", is no number
			if bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && bytes > 0 {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
