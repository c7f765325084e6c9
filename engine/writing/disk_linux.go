package writing

import "golang.org/x/sys/unix"

// exchange swaps two names in one step.
func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// isMountPoint also knows a folder that is bound from the same device, as a container's volumes are.
func isMountPoint(folder string) bool {
	var status unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, folder, 0, 0, &status) == nil && status.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}
