package text

import (
	"cmp"
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/source"
)

// SurveySize is the most plain, local text that detection surveys all of unless it is told to. Of more, no part makes
// the types sure, so it takes only a small one. Only tests change it.
var SurveySize int64 = 256 << 20

const sampleShare = 8 // SurveySize is so many times that part

// How many times as long other text takes to get.
const compressedCost, remoteCost = 4, 16

// Surveyor looks at a block and returns its number of rows. It serves one goroutine.
type Surveyor func(*Block) (rows int, err error)

// Survey shows the blocks of the files to surveyors, in any order, and returns the first error in the order of the
// text. Of a large table it may show only the start of each file: then it sets IsSampled, and rows is an estimate.
func (s *Settings) Survey(
	framing func(file int) Framing, newSurveyor func(*memory.Account) Surveyor,
) (rows int64, err error) {
	account := s.OpenAccount()
	defer account.Close()

	sv := &survey{pass: &pass{s, framing, account, s.Cancel.Err, BlockSize}, tallies: make([]tally, len(s.Files))}
	for _, file := range s.Files {
		sv.size += file.Size
	}

	var helpers sync.WaitGroup
	for range min(int64(s.Threads), sv.size/int64(BlockSize/4)+1) - 1 {
		helpers.Go(func() { sv.work(newSurveyor(account)) })
	}
	sv.work(newSurveyor(account))
	helpers.Wait()

	if sv.cutter != nil {
		sv.cutter.close()
	}
	for _, t := range sv.tallies {
		rows += int64(float64(t.rows) / cmp.Or(t.share, 1))
		s.IsSampled = s.IsSampled || t.share > 0
	}
	return rows, sv.err
}

type survey struct {
	*pass

	size int64 // of all the files

	mu       sync.Mutex
	nextFile int
	cutter   *cutter
	taken    int // blocks
	tallies  []tally

	err     error
	errorAt int // the number of its block
}

// tally is what has been seen of a file.
type tally struct {
	rows  int
	share float64 // of the file; zero if it is all
}

func (sv *survey) work(look Surveyor) {
	for b := new(Block); ; {
		number, err := sv.take(b)
		if number < 0 {
			return
		}

		rows := 0
		if err == nil {
			rows, err = lookAt(b, look)
		}

		sv.mu.Lock()
		if sv.tallies[b.File].rows += rows; err != nil && (sv.err == nil || number < sv.errorAt) {
			sv.err, sv.errorAt = err, number
		}
		sv.mu.Unlock()
	}
}

func lookAt(b *Block, look Surveyor) (rows int, err error) {
	defer errs.Recover(&err)

	if err := cmp.Or(b.stopped(), b.repair(source.Direct{})); err != nil {
		return 0, err
	}
	return look(b)
}

// take fills a block and returns its number, or -1 if there is no more to do.
func (sv *survey) take(b *Block) (number int, err error) {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	defer errs.Recover(&err)

	c := sv.cutter
	if sv.err != nil || c == nil && sv.nextFile == len(sv.tallies) {
		return -1, nil
	}
	number, sv.taken, sv.cutter = sv.taken, sv.taken+1, nil

	if c == nil {
		sv.nextFile++
		if c, err = sv.newCutter(source.Direct{}, sv.nextFile-1); err != nil {
			return number, err
		}
	}

	if err = c.next(source.Direct{}, b); err == nil && c.hasMore() && sv.wantsMore(c) {
		sv.cutter = c
		return number, nil
	}
	if c.hasMore() {
		sv.tallies[c.file].share = 1 - float64(c.in.file.Left())/float64(c.in.file.Size+1)
	}
	c.close()
	return number, err
}

// wantsMore gives each file its share of what there is time for. Spark's readers take all the time that they need.
func (sv *survey) wantsMore(c *cutter) bool {
	s, file := sv.settings, c.in.file
	if s.share > 0 || !s.Detects {
		return float64(file.Size-file.Left()) <= cmp.Or(s.share, 1)*float64(file.Size)
	}

	limit := SurveySize
	if file.IsRemote() {
		limit /= remoteCost
	} else if c.in.isCompressed {
		limit /= compressedCost
	}
	if sv.size > limit {
		limit /= sampleShare
	}
	return float64(c.offset) < float64(limit)*float64(file.Size)/float64(sv.size)
}

// GuessRows estimates the rows of files that have not been surveyed.
func (s *Settings) GuessRows() (rows int64) {
	const usualRecordSize = 100

	for _, file := range s.Files {
		rows += file.Size/usualRecordSize + 1
	}
	return rows
}
