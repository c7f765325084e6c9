package writing

import "testing"

// BeforeEachDiskCall has the local storage ask ahead of all its I/O, and fail with the answer, for the rest of a test.
func BeforeEachDiskCall(t *testing.T, ask func() error) {
	plain := openDisk
	openDisk = func(d disk) storage { return askingDisk{plain(d), ask} }
	t.Cleanup(func() { openDisk = plain })
}

// ExchangeInSteps is what a file system that cannot swap names is given instead.
var ExchangeInSteps = exchangeInSteps

type askingDisk struct {
	storage
	ask func() error
}

func (d askingDisk) after(call func() error) error {
	if err := d.ask(); err != nil {
		return err
	}
	return call()
}

func (d askingDisk) Write(path string, offset int64, data []byte, isLast bool) error {
	return d.after(func() error { return d.storage.Write(path, offset, data, isLast) })
}

func (d askingDisk) Move(from, to string) error {
	return d.after(func() error { return d.storage.Move(from, to) })
}

func (d askingDisk) Remove(path string) error {
	return d.after(func() error { return d.storage.Remove(path) })
}

func (d askingDisk) look(path string) (found presence, err error) {
	err = d.after(func() error { found, err = d.storage.look(path); return err })
	return found, err
}

func (d askingDisk) files(folder string) (names []string, err error) {
	err = d.after(func() error { names, err = d.storage.files(folder); return err })
	return names, err
}
