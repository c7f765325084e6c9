package vector

import "fuseline/engine/decimal"

// sparseShare is the share of live rows, as one in so many, below which finding them costs less than taking all.
const sparseShare = 4

// DecodedAt is Decoded for a caller that needs only the live rows. It leaves those that earlier calls were for intact.
func (v *Vector) DecodedAt(live Bits) *Vector {
	if v.Form != Coded || v.own.flatFresh || v.Kind > String || live.Count()*sparseShare >= v.Len {
		return v.Decoded()
	}

	flat := v.twin(&v.own.flat)
	flat.become(Flat, v.Kind, v.Len)
	flat.reserve(v.Len)
	switch v.Kind {
	case Bool, Int8:
		lookUpLive[int8](flat, v, live)
	case Int16:
		lookUpLive[int16](flat, v, live)
	case Int32, Float32:
		lookUpLive[int32](flat, v, live)
	case Int64, Float64:
		lookUpLive[int64](flat, v, live)
	case Int128:
		lookUpLive[decimal.Int128](flat, v, live)
	default:
		lookUpLive[string](flat, v, live)
	}
	flat.Nulls = v.Nulls
	return flat
}

func lookUpLive[T Value](flat, coded *Vector, live Bits) {
	out, values, codes := Values[T](flat), Values[T](coded.Dict), coded.Codes
	for row := range live.Rows() {
		out[row] = values[codes[row]]
	}
}
