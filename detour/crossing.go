package detour

import (
	"fmt"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Crossing is one worker's way to the host from one site, in one partition.
type Crossing struct {
	Detour   *plan.Detour
	Function Function
	Site     Site
	Meter    *Meter
	Host     source.Host
	Stopped  func() error // why the run wants no more answers, or nil

	writer *arrowio.Writer
	reader *arrowio.Reader
	layout arrow.DataType // what reader reads
	answer *vector.Vector // the last answer, in memory of our own
	places []int32
}

// Kernel returns the crossing as the evaluator sees it.
func (c *Crossing) Kernel() function.Kernel {
	if f, ok := c.Function.(AnyThread); ok && f.AnyThread() {
		c.Host = source.Direct{}
	}
	c.Site.Fresh = true
	return c.cross
}

func (c *Crossing) cross(b *function.Batch) {
	args, err := c.pack(b)
	if err != nil {
		c.unpack(b, 0, err)
		return
	}
	defer args.Release()

	// The answer is read and released in the same visit to the host's thread, so that there is only one.
	answered := 0
	err = c.Host.Do(func() (err error) {
		answered, err = c.ask(args)
		return err
	})
	c.unpack(b, answered, err)
}

// pack returns the arguments of the live rows, and no others.
func (c *Crossing) pack(b *function.Batch) (arrow.RecordBatch, error) {
	if c.writer == nil {
		fields := make([]types.Field, len(b.Args))
		for i, arg := range c.Detour.Args {
			fields[i] = types.Field{Name: fmt.Sprintf("_%d", i), Type: arg.Type()}
		}
		c.writer, c.answer = arrowio.NewWriter(fields), vector.New(c.Detour.Type())
	}

	if err := c.writer.Append(&vector.Tile{Len: b.Len, Live: b.Live, Columns: b.Args}); err != nil {
		return nil, err
	}
	return c.writer.Finish(), nil
}

// ask calls the host, leaves its values in c.answer, and returns how many there are.
func (c *Crossing) ask(args arrow.RecordBatch) (int, error) {
	if err := c.Stopped(); err != nil {
		return 0, err
	}

	start := time.Now()
	answer, failure := c.Function.Call(c.Site, args)
	c.Site.Fresh = false
	c.Meter.nanos.Add(int64(time.Since(start)))
	c.Meter.Calls.Add(1)
	c.Meter.Rows.Add(args.NumRows())

	if answer == nil {
		if failure == nil {
			failure = c.wrongAnswer("no array")
		}
		return 0, failure
	}
	defer answer.Release()

	asked := int(args.NumRows())
	switch {
	case failure != nil && answer.Len() >= asked:
		return 0, failure
	case failure == nil && answer.Len() != asked:
		return 0, c.wrongAnswer(fmt.Sprintf("%d values for %d rows", answer.Len(), asked))
	}
	if err := c.keep(answer); err != nil {
		return 0, err
	}
	return answer.Len(), failure
}

func (c *Crossing) keep(answer arrow.Array) error {
	got, want := arrowio.TypeOf(answer.DataType()), c.Detour.Type()
	if answer.Len() == 0 || got.ID == types.VoidID {
		c.answer.ResetNull()
		return nil
	}
	if !got.SameValues(want) {
		return c.wrongAnswer(fmt.Sprintf("%s where %s was declared", got.SQL(), want.SQL()))
	}

	if c.reader == nil || !arrow.TypeEqual(c.layout, answer.DataType()) {
		c.layout, c.reader = answer.DataType(), arrowio.NewReader(answer.DataType())
	}
	values, err := c.reader.Read(answer, 0, answer.Len())
	if err != nil {
		return c.wrongAnswer("a malformed array: " + errs.From(err).Message)
	}
	c.answer.CopyOf(values)
	return nil
}

func (c *Crossing) wrongAnswer(what string) error {
	name := types.QuoteName(c.Detour.Function.Name)
	return errs.DetourAnswer.New("The host function %s returned %s.", name, what).At(c.Detour.Pos)
}

// unpack puts the answered values in the live rows, in order, and fails the next row if there is an error.
func (c *Crossing) unpack(b *function.Batch, answered int, err error) {
	if err == nil && answered == b.Len {
		b.Out.Alias(c.answer.Flat(b.Len))
		return
	}

	c.places = slices.Grow(c.places[:0], b.Len)[:b.Len]
	clear(c.places)
	next := 0
	for row := range b.Live.Rows() {
		if next == answered {
			b.Row, b.Err = row, err
			break
		}
		c.places[row] = int32(next)
		next++
	}

	if answered == 0 {
		b.Out.Reset(b.Len)
	} else {
		b.Out.Gather(c.answer.Flat(answered), c.places)
	}
}
