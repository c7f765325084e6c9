package memory

import "golang.org/x/sys/unix"

// physicalMemory returns the machine's, or 0 if that is not known.
func physicalMemory() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize") // 0 if it fails
	return int64(bytes)
}

// preferHugePages does nothing, since macOS takes no such advice.
func preferHugePages([]byte) {}
