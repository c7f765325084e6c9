package eval

import (
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/vector"
)

// call is a machine's state for one opCall. It stands between the registers and the kernel, and sees to NULLs,
// constants and dictionaries.
type call struct {
	*callee
	origin origin
	kernel function.Kernel

	batch   function.Batch
	args    []*vector.Vector
	present vector.Bits
	memo    memo

	room Room
	pace pace // of a call with lambdas, which loses its work on the rows that it leaves
}

func newCall(c *callee, flag *cancel.Flag) *call {
	return &call{
		callee: c,
		batch:  function.Batch{Args: make([]*vector.Vector, len(c.signature.Args)), Mode: c.signature.Mode, Cancel: flag},
	}
}

func (c *call) bind(o origin, partition int, host Host, room Room) {
	switch {
	case o.site != nil:
		c.kernel = host.Detour(o.site, partition)
	case c.kernel == nil || c.volatile:
		signature := c.signature
		signature.Partition = partition
		if host != nil {
			signature.Round = host.Round()
		}
		c.kernel = c.function.NewKernel(signature)
	}

	if o.site != c.origin.site {
		c.memo.forget()
	}
	c.origin, c.room = o, room
	c.bindLambdas(partition, host)
}

// run computes the call for the given rows. If one fails, it returns which.
func (c *call) run(m *Machine, in *instruction, rows vector.Bits) (int, error) {
	out, n := m.registers[in.out], m.tile.Len
	c.room.Bytes = m.room()

	c.args = c.args[:0]
	for _, register := range in.args {
		var arg *vector.Vector
		if register != none {
			arg = m.registers[register]
		}
		c.args = append(c.args, arg)
	}
	args := c.args[:len(c.batch.Args)]

	live, someNull := c.withoutNulls(args, rows, n)
	if someNull && !live.Any() {
		out.ResetNull()
		return 0, nil
	}

	row, err := c.dispatch(args, live, n, out)
	if someNull {
		if out.Form == vector.Const {
			spread(out, n)
		}
		m.scratch.AndNot(rows, live)
		out.AddNulls(m.scratch)
	}
	if err != nil && c.origin.call != nil {
		err = place(err, c.origin.call.Pos)
	}
	return row, err
}

// spread makes a constant result flat, so that some of its rows can be NULL.
func spread(out *vector.Vector, n int) {
	constant := vector.NewConst(out.Type, out.Get(0))
	out.Alias(constant.Flat(n))
}

// place gives an error of ours a position. A host's error, which a lambda may pass on, stays as it is.
func place(err error, pos errs.Pos) error {
	if ours, ok := err.(*errs.Error); ok { //nolint:errorlint // a wrapped one belongs to whoever wrapped it
		return ours.At(pos)
	}
	return err
}

// withoutNulls returns the rows that the kernel is to see, and whether some were left out for a NULL argument.
func (c *call) withoutNulls(args []*vector.Vector, rows vector.Bits, n int) (live vector.Bits, someNull bool) {
	if !c.strict {
		return rows, false
	}

	live = rows
	for _, arg := range args {
		if arg != nil && arg.Nulls != nil {
			c.present = c.present.Sized(n)
			arg.Present(c.present, live)
			live, someNull = c.present, true
		}
	}
	return live, someNull && !slices.Equal(live, rows)
}

func (c *call) dispatch(args []*vector.Vector, live vector.Bits, n int, out *vector.Vector) (int, error) {
	if !c.everyRow {
		switch varying, count := varyingArg(args); {
		case count == 0:
			return live.First(), c.onConstants(args, out)
		case count == 1 && c.worthRemembering(args[varying]):
			if row, err := c.onDictionary(args, varying, live, out); !function.IsFull(err) {
				return row, err
			}
			c.memo.isTooLarge = true
		}
	}

	for i, arg := range args {
		if arg != nil {
			arg = arg.DecodedAt(live)
		}
		c.batch.Args[i] = arg
	}
	if c.batch.Lambdas == nil {
		return c.invoke(live, n, out)
	}

	if c.lendCaptures(); c.oneByOne {
		c.pace.rows = 1
	}
	return c.pace.run(live, func(live vector.Bits) (int, error) { return c.invoke(live, n, out) })
}

// varyingArg returns the last argument that is not constant, and how many there are.
func varyingArg(args []*vector.Vector) (last, count int) {
	for i, arg := range args {
		if arg.Form != vector.Const {
			last, count = i, count+1
		}
	}
	return last, count
}

// invoke runs the kernel on the batch's arguments.
func (c *call) invoke(live vector.Bits, n int, out *vector.Vector) (int, error) {
	b := &c.batch
	b.Len, b.Live, b.Out, b.Row, b.Err = n, live, out, 0, nil
	b.SetRoom(c.room.Bytes)
	c.kernel(b)

	if out.Kind == vector.Int128 && out.Type.Precision <= vector.NarrowPrecision {
		out.Narrow()
	}
	if b.Made() > hugeBytes {
		c.checkHuge()
	}
	return b.Row, b.Err
}
