package random

import (
	"encoding/binary"

	"github.com/google/uuid"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sparkhash"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func bindUUID(s function.Signature) function.Kernel {
	var generator *sparkhash.Twister
	return func(b *function.Batch) {
		if generator == nil {
			generator = sparkhash.NewTwister(seedOf(b, s))
		}

		function.Fill(b, func(int) string {
			const version4, variant = 0x4000, 0b10 << 62
			var id uuid.UUID
			binary.BigEndian.PutUint64(id[:], generator.Uint64()&^0xF000|version4)
			binary.BigEndian.PutUint64(id[8:], generator.Uint64()&^(0b11<<62)|variant)
			return id.String()
		})
	}
}

func resolveRandomString(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 0, types.Int); err != nil {
		return nil, err
	}
	for i := range call.Args {
		if _, err := r.Constant(call, i); err != nil {
			return nil, err
		}
	}

	length, _ := call.Args[0].(*plan.Literal).Value.(int32) // NULL is zero
	if length < 0 {
		return nil, errs.InvalidParameter.Sub("LENGTH").New("The length of `randstr` cannot be %d.", length)
	}
	call.Args[0], call.T = plan.NewLiteral(length, types.Int), types.String
	return call, fixSeed(r, call, 1)
}

func bindRandomString(s function.Signature) function.Kernel {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

	var generator *sparkhash.Random
	return func(b *function.Batch) {
		if generator == nil {
			generator = sparkhash.NewRandom(seedOf(b, s))
		}

		length := int(vector.At[int32](b.Args[0], 0))
		function.Fill(b, func(int) string {
			if !b.Allows(length) {
				return ""
			}

			text := b.Out.Scratch(length)
			for range length {
				place := generator.Int32() % int32(len(alphabet))
				text = append(text, alphabet[max(place, -place)])
			}
			return b.Out.Keep(text)
		})
	}
}
