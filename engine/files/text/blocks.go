package text

import (
	"fmt"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/source"
)

// BlockSize is the usual size of a block. Only tests change it.
var BlockSize = 1 << 20

const (
	// Padding is how many zero bytes follow the text of a block, for scanners that move by words.
	Padding = 64

	// maxBlockSize bounds a record, and keeps places in a block within 32 bits even after a repair has tripled it.
	maxBlockSize = 512 << 20
)

// Framing says where the records of a file are.
type Framing struct {
	Start int64 // of the first, in the file's text

	// Cut returns the length of the whole records that a text starts with, which may be 0. It has no state.
	Cut func(text []byte, isFirst bool) int
}

// Block is some whole records of a file. It keeps its memory from one filling to the next.
type Block struct {
	File            int
	Text            []byte // the last one's ends with a line's end
	IsFirst, IsLast bool

	*pass
	host             source.Host
	offset           int64
	buffer, repaired []byte
}

// pass is what the blocks of one scan or survey share.
type pass struct {
	settings *Settings
	framing  func(file int) Framing
	account  *memory.Account
	stopped  func() error

	blockSize int
}

// cutter cuts a file into blocks.
type cutter struct {
	*pass

	file    int
	framing Framing
	in      *stream // nil after the last block

	offset int64
	rest   []byte // what was read after the last cut
}

func (p *pass) newCutter(host source.Host, file int) (*cutter, error) {
	in, err := p.settings.open(host, file, p.account)
	if err != nil {
		return nil, err
	}

	c := &cutter{pass: p, file: file, framing: p.framing(file), in: in}
	c.offset = c.framing.Start
	if err := in.skip(c.offset); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *cutter) hasMore() bool { return c.in != nil }

func (c *cutter) close() {
	if c.in != nil {
		c.in.close()
	}
	memory.Free(c.account, c.rest)
	c.in, c.rest = nil, nil
}

// next fills a block, if the cutter has more.
func (c *cutter) next(host source.Host, b *Block) (err error) {
	c.in.file.Serve(host)
	b.pass, b.host, b.File, b.offset, b.IsFirst = c.pass, host, c.file, c.offset, c.offset == c.framing.Start

	size := max(c.blockSize-Padding-1, 2*len(c.rest))
	if c.in.isPlain() {
		size = int(min(int64(size), int64(len(c.rest))+c.in.file.Left()+1))
	}

	for filled := 0; ; size *= 2 {
		if b.buffer, err = memory.Grow(c.account, b.buffer[:filled], size+1+Padding); err != nil {
			return err
		}
		if filled == 0 {
			filled = copy(b.buffer, c.rest)
		}

		var n int
		if n, b.IsLast, err = c.in.fill(b.buffer[filled:size]); err != nil {
			return err
		}
		if filled += n; b.IsLast {
			b.setText(c.settings.terminated(b.buffer[:filled]))
			c.close()
			return nil
		}

		// Some text is always left over, so that a footer is whole in the last block.
		b.Text = b.buffer[:filled]
		if cut := c.framing.Cut(b.Text[:filled-min(filled, BlockSize)/16], b.IsFirst); cut > 0 {
			return c.keep(b, cut)
		}
		if 2*size > maxBlockSize {
			return errs.LimitExceeded.New("%s starts a record of more than %d MB. Is a quote or a bracket not closed?",
				b.Place(0), size/1_000_000)
		}
		if err := c.stopped(); err != nil {
			return err
		}
	}
}

// keep ends a block at its cut, and keeps the rest for the next.
func (c *cutter) keep(b *Block, cut int) (err error) {
	if c.rest, err = memory.Grow(c.account, c.rest[:0], len(b.Text)-cut); err != nil {
		return err
	}
	copy(c.rest, b.Text[cut:])
	c.offset += int64(cut)
	b.setText(b.Text[:cut])
	return nil
}

func (b *Block) setText(text []byte) {
	b.Text = text
	clear(text[len(text) : len(text)+Padding])
}

// repair makes the text UTF-8. It is left to the worker that decodes the block.
func (b *Block) repair(host source.Host) (err error) {
	if b.host = host; utf8.Valid(b.Text) {
		return nil
	}

	size := len(b.Text) + Padding
	for _, c := range b.Text {
		size += int(c>>7) * 2
	}
	if b.repaired, err = memory.Grow(b.account, b.repaired[:0], size); err != nil {
		return err
	}

	text, stuck := b.settings.appendRepaired(b.repaired[:0], b.Text)
	if stuck >= 0 {
		return b.settings.unknownEncoding(b.Place(stuck))
	}
	b.setText(text)
	return nil
}

// Order returns a number that puts the bytes of all blocks in the order of the table, when their places are added to it.
func (b *Block) Order() int64 { return int64(b.File)<<42 + 3*b.offset } // a repair at most triples a text

// Place names the line that has a byte of the block, to start a message. It reads the file again up to the block, which
// saves every other block from counting its lines.
func (b *Block) Place(at int) string {
	before, err := b.linesBefore()
	if err != nil {
		return fmt.Sprintf("A line near byte %d of %s", b.offset+int64(at), b.settings.Files[b.File].Path)
	}
	return b.settings.Place(b.File, before+CountLines(b.Text[:at]))
}

func (b *Block) linesBefore() (lines int, err error) {
	in, err := b.settings.open(b.host, b.File, b.account)
	if err != nil {
		return 0, err
	}
	defer in.close()

	// A line feed after a carriage return that ended the last piece is not another line.
	buffer, last := make([]byte, readSize), byte(0)
	for left := b.offset; left > 0; {
		n, _, err := in.fill(buffer[:min(left, readSize)])
		if err == nil {
			err = b.stopped()
		}
		if n == 0 || err != nil {
			return lines, err
		}

		if lines += CountLines(buffer[:n]); last == '\r' && buffer[0] == '\n' {
			lines--
		}
		left, last = left-int64(n), buffer[n-1]
	}
	if last == '\r' && len(b.Text) > 0 && b.Text[0] == '\n' {
		lines--
	}
	return lines, nil
}
