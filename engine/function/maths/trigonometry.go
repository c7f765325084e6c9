package maths

import (
	"math"

	"fuseline/engine/function"
	"fuseline/engine/strictmath"
)

var trigonometry = []function.Function{
	ofDouble("sin", "The sine of an angle in radians.", "sin(0)", "0.0", math.Sin),
	ofDouble("cos", "The cosine of an angle in radians.", "cos(0)", "1.0", math.Cos),
	ofDouble("tan", "The tangent of an angle in radians.", "tan(0)", "0.0", math.Tan),
	ofDouble("csc", "The cosecant, `1 / sin(x)`.", "csc(0)", "Infinity", reciprocalOf(math.Sin)),
	ofDouble("sec", "The secant, `1 / cos(x)`.", "sec(0)", "1.0", reciprocalOf(math.Cos)),
	ofDouble("cot", "The cotangent, `1 / tan(x)`.", "cot(0)", "Infinity", reciprocalOf(math.Tan)),

	ofDouble("asin", "The angle with a given sine, in radians.", "asin(0)", "0.0", arcsine),
	ofDouble("acos", "The angle with a given cosine, in radians.", "acos(1)", "0.0", arccosine),
	ofDouble("atan", "The angle with a given tangent, in radians.", "atan(0)", "0.0", math.Atan),
	ofDoubles("atan2", "The angle from the x axis to a point, given as y and x.", "atan2(0, -1)", "3.141592653589793",
		func(y, x float64) float64 { return math.Atan2(y+0, x+0) }), // adding zero makes -0.0 positive

	ofDouble("sinh", "The hyperbolic sine.", "sinh(0)", "0.0", hyperbolicSine),
	ofDouble("cosh", "The hyperbolic cosine.", "cosh(0)", "1.0", hyperbolicCosine),
	ofDouble("tanh", "The hyperbolic tangent.", "tanh(0)", "0.0", math.Tanh),
	ofDouble("asinh", "The inverse of `sinh`.", "asinh(0)", "0.0", areaSine),
	ofDouble("acosh", "The inverse of `cosh`.", "acosh(1)", "0.0", areaCosine),
	ofDouble("atanh", "The inverse of `tanh`.", "atanh(0)", "0.0",
		func(x float64) float64 { return (math.Log1p(x) - math.Log1p(-x)) / 2 }),

	ofDouble("degrees", "An angle in radians, as degrees.", "degrees(pi())", "180.0",
		func(x float64) float64 { return x * (180 / math.Pi) }),
	ofDouble("radians", "An angle in degrees, as radians.", "radians(180)", "3.141592653589793",
		func(x float64) float64 { return x * (math.Pi / 180) }),
}

func reciprocalOf(op func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return 1 / op(x) }
}

// The standard package's Asin and Acos lose half their digits near 1, where 1 - x² cancels. This product does not.
func otherSide(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }

func arcsine(x float64) float64   { return math.Atan2(x, otherSide(x)) }
func arccosine(x float64) float64 { return math.Atan2(otherSide(x), x) }

// hugeAngle is where exp(x) is about to overflow, although half of it does not.
const hugeAngle = 709

func hyperbolicCosine(x float64) float64 {
	if math.Abs(x) < hugeAngle {
		return math.Cosh(x)
	}
	root := strictmath.Exp(math.Abs(x) / 2)
	return root / 2 * root
}

func hyperbolicSine(x float64) float64 {
	if math.Abs(x) < hugeAngle {
		return math.Sinh(x)
	}
	return math.Copysign(hyperbolicCosine(x), x)
}

// areaSine and areaCosine follow Spark's formulas, which lose more than the last digits for some arguments.
func areaSine(x float64) float64 {
	if math.IsInf(x*x, 0) {
		return math.Copysign(math.Ln2+strictmath.Log(math.Abs(x)), x)
	}
	return strictmath.Log(x + math.Sqrt(float64(x*x)+1))
}

func areaCosine(x float64) float64 {
	if x < 1 || math.IsInf(x*x, 0) {
		return math.Acosh(x)
	}
	return strictmath.Log(x + math.Sqrt(float64(x*x)-1))
}
