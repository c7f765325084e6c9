package memory

import "golang.org/x/sys/unix"

// physicalMemory returns the machine's, or 0 if that is not known.
func physicalMemory() int64 {
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil {
		return 0
	}
	return int64(system.Totalram) * int64(system.Unit)
}

func preferHugePages(block []byte) {
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // only advice: a kernel may have them switched off
}
