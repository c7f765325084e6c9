package memory

import "golang.org/x/sys/unix"

func mapPages(size int) ([]byte, error) {
	block, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil && size >= hugePage {
		preferHugePages(block)
	}
	return block, err
}

func unmapPages(block []byte) {
	_ = unix.Munmap(block) // fails only for memory that mapPages did not return
}
