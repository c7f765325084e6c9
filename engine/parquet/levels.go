package parquet

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

func levelWidth(maxLevel int32) int { return bits.Len32(uint32(maxLevel)) }

// cutLevels returns a decoder of the levels at the start of a version 1 page, and the rest of the page.
func cutLevels(data []byte, encoding format.Encoding, maxLevel int32, entries int) (hybrid, []byte, error) {
	width := levelWidth(maxLevel)
	switch {
	case width == 0:
		return hybrid{}, data, nil
	case encoding == format.RLE:
		return cutRuns(data, width)
	case encoding != format.BitPacked:
		return hybrid{}, nil, fmt.Errorf("its levels have the encoding %v, which is not one for levels", encoding)
	}

	size := (entries*width + 7) / 8
	if size > len(data) {
		return hybrid{}, nil, errShortPage
	}
	return packedRun(lowestBitFirst(data[:size], width, entries), width), data[size:], nil
}

// cutRuns returns a decoder of runs that are preceded by their size, and what follows them.
func cutRuns(data []byte, width int) (hybrid, []byte, error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return hybrid{}, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return hybrid{data: data[4:end], width: width}, data[end:], nil
}

// lowestBitFirst repacks the values of the old BIT_PACKED encoding, which starts from the highest bit.
func lowestBitFirst(packed []byte, width, count int) []byte {
	out := make([]byte, len(packed))
	for from := range count * width {
		to := from - from%width + width - 1 - from%width
		out[to>>3] |= packed[from>>3] >> (7 - from&7) & 1 << (to & 7)
	}
	return out
}
