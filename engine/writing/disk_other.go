//go:build !linux

package writing

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
func isMountPoint(string) bool   { return false }
