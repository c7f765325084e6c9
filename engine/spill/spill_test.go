package spill

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
)

func TestWorkersReadBackWhatTheyWroteToAFileWithoutAName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "made", "on demand")
	folder := NewFolder(path)
	file := folder.NewFile("test")
	defer file.Close()

	var workers sync.WaitGroup
	for worker := range 8 {
		workers.Go(func() {
			data := bytes.Repeat([]byte{byte(worker)}, 1000*worker)
			extent, err := file.Append(data)
			assert.NoError(t, err)

			back := make([]byte, extent.Size())
			assert.NoError(t, file.Read(back, extent))
			assert.Equal(t, data, back)
		})
	}
	workers.Wait()

	names, err := os.ReadDir(path)
	require.NoError(t, err)
	assert.Empty(t, names)
	assert.EqualValues(t, 28_000, folder.Written())

	info, err := file.handle.(*os.File).Stat()
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestAChangedByteIsNoticed(t *testing.T) {
	file := NewFolder(t.TempDir()).NewFile("sort")
	defer file.Close()

	extent, err := file.Append([]byte("rows"))
	require.NoError(t, err)
	_, err = file.handle.WriteAt([]byte("c"), 0)
	require.NoError(t, err)

	err = file.Read(make([]byte, 4), extent)
	assert.True(t, errs.SpillFailed.Matches(err))
	assert.ErrorContains(t, err, "checksum")
}

type fullDisk struct{ Handle }

func (fullDisk) WriteAt([]byte, int64) (int, error) {
	return 0, &os.PathError{Op: "write", Err: syscall.ENOSPC}
}

func TestAFullDiskNamesTheFolderAndTheSetting(t *testing.T) {
	defer func(create func(string) (Handle, error)) { Create = create }(Create)
	Create = func(string) (Handle, error) { return fullDisk{}, nil }

	_, err := NewFolder("/small").NewFile("sort").Append([]byte("rows"))
	assert.True(t, errs.DiskFull.Matches(err))
	assert.Regexp(t, "sort .* /small.* temp_dir", err.Error())
}

func TestAFolderThatCannotBeMadeIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, nil, 0o600))

	_, err := NewFolder(path).NewFile("sort").Append([]byte("rows"))
	assert.True(t, errs.SpillFailed.Matches(err))
	assert.ErrorContains(t, err, path)
}
