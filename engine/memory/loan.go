package memory

import "sync/atomic"

// loanStep is the unit in which memory is asked of a host, whose manager takes a lock that all its tasks share.
const loanStep = 16 << 20

// Lender is a host's memory manager. It hands over no memory, only the right to allocate some.
type Lender interface {
	// Reserve asks for bytes, and returns how many of them are granted.
	Reserve(bytes int64) int64
	Unreserve(bytes int64)
}

// loan is what a lender has granted to one budget.
type loan struct {
	lender  Lender
	budget  *Budget
	granted atomic.Int64

	// repaying counts the calls of Repay under way. The host may be inside its manager then, so it is asked for nothing.
	repaying atomic.Int32
}

// PartOnLoan is Part for a budget that must also be granted its memory. Whoever allocates from it calls the lender.
func (b *Budget) PartOnLoan(lender Lender) *Budget {
	part := b.Part()
	part.loan = &loan{lender: lender, budget: part}
	return part
}

func (l *loan) used() int64 {
	if l == nil {
		return 0
	}
	return l.budget.Used()
}

// cover asks for what is missing of some bytes, and reports whether they have all been granted.
func (l *loan) cover(bytes int64) bool {
	if missing := bytes - l.granted.Load(); missing > 0 && l.repaying.Load() == 0 {
		asked := inSteps(missing)
		l.granted.Add(min(max(l.lender.Reserve(asked), 0), asked))
	}
	return bytes <= l.granted.Load()
}

func (l *loan) isOverdrawn(used int64) bool {
	return l.repaying.Load() == 0 && used > l.granted.Load()+Overdraft
}

func inSteps(bytes int64) int64 { return (bytes + loanStep - 1) &^ (loanStep - 1) }

// lower gives back what has been granted beyond some bytes, and returns how much that is.
func (l *loan) lower(kept int64) int64 {
	for {
		granted := l.granted.Load()
		if granted <= kept {
			return 0
		}
		if l.granted.CompareAndSwap(granted, kept) {
			l.lender.Unreserve(granted - kept)
			return granted - kept
		}
	}
}

// Settle gives a lender back the steps that are not in use, at a time when no operator is counting on room to grow.
func (b *Budget) Settle() {
	if b.loan != nil {
		b.loan.lower(inSteps(b.loan.used()))
	}
}

// Repay runs free, which spills and reports whether all that may be counting on room to grow has. It returns by how
// many bytes that lowered the claim on the host: what was lent, or without a lender what was held.
func (b *Budget) Repay(free func() (isQuiet bool)) int64 {
	before := b.Used()
	if b.loan == nil {
		free()
		return max(before-b.Used(), 0)
	}

	b.loan.repaying.Add(1)
	defer b.loan.repaying.Add(-1)

	if free() {
		return b.loan.lower(b.Used())
	}
	return b.loan.lower(max(b.loan.granted.Load()-(before-b.Used()), b.Used()))
}
