package study

import "math"

// An Estimate is a mean, and half the width of its 95% confidence interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	// Margin is nil if there are too few runs to tell.
	Margin *float64 `json:"margin"`
}

// moments returns the mean of some values, and the variance of that mean.
func moments(values []float64) (mean, variance float64) {
	n := float64(len(values))
	for _, x := range values {
		mean += x
	}
	mean /= n
	for _, x := range values {
		variance += float64((x - mean) * (x - mean))
	}
	return mean, variance / (n - 1) / n
}

func estimate(values []float64) Estimate {
	mean, variance := moments(values)
	if len(values) < 2 {
		return Estimate{Mean: mean}
	}
	return Estimate{mean, new(student(len(values)-1) * math.Sqrt(variance))}
}

// difference is Welch's estimate of a's mean less b's.
func difference(a, b []float64) Estimate {
	meanA, varianceA := moments(a)
	meanB, varianceB := moments(b)
	sum := varianceA + varianceB
	switch {
	case len(a) < 2 || len(b) < 2:
		return Estimate{Mean: meanA - meanB}
	case sum == 0:
		return Estimate{meanA - meanB, new(0.0)}
	}
	freedom := sum * sum / (varianceA*varianceA/float64(len(a)-1) + varianceB*varianceB/float64(len(b)-1))
	return Estimate{meanA - meanB, new(student(max(1, int(freedom))) * math.Sqrt(sum))}
}

// student returns the 97.5th percentile of Student's t, to three decimals. Past the
// table it is the Cornish-Fisher expansion about the normal distribution's.
func student(freedom int) float64 {
	if table := [...]float64{1: 12.706, 4.303, 3.182, 2.776}; freedom < len(table) {
		return table[freedom]
	}
	n := float64(freedom)
	return 1.959964 + (2.372271+(2.822499+(2.555850+1.589534/n)/n)/n)/n
}
