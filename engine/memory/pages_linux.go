package memory

import "golang.org/x/sys/unix"

func mapPages(size int) ([]byte, error) {
	block, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err == nil && size >= hugePage {
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // only advice: a kernel may have them switched off
	}
	return block, err
}

func unmapPages(block []byte) {
	_ = unix.Munmap(block) // fails only for memory that mapPages did not return
}
