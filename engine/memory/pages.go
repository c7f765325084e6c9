package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func mapPages(size int) ([]byte, error) {
	start, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}

	block := unsafe.Slice((*byte)(start), size)
	if size >= hugePage {
		preferHugePages(block)
	}
	return block, nil
}

// unmapPages takes any run of pages that mapPages has returned. It can fail only if the process has as many mappings as
// it may, and then they stay.
func unmapPages(block []byte) { _ = unix.MunmapPtr(unsafe.Pointer(&block[0]), uintptr(len(block))) }
