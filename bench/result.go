package bench

import "slices"

// A Result is a measured row.
type Result struct {
	Row string `json:"row"`
	// Against names the contender that the ratios refer to: the first that ran.
	Against    string  `json:"against"`
	Contenders []Entry `json:"contenders"`
	*Table
}

// An Entry is one contender's figures, or why it could not run.
type Entry struct {
	Name    string `json:"name"`
	Failure string `json:"failure,omitempty"`
	// Rate is individuals per CPU second.
	Rate Spread `json:"individuals_per_cpu_second,omitzero"`
	// Ratio compares rates within each repeat.
	Ratio    Spread   `json:"ratio,omitzero"`
	MeanSize float64  `json:"mean_size,omitzero"`
	Samples  []Sample `json:"runs,omitempty"`
	*Work
}

// A Spread sums up the repeats.
type Spread struct {
	Median float64 `json:"median"`
	Least  float64 `json:"min"`
	Most   float64 `json:"max"`
}

func spread(values []float64) Spread {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	return Spread{(sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[0], sorted[n-1]}
}

func (s Sample) rate() float64 { return s.Individuals / s.CPUSeconds }

func summarise(row string, entries []Entry) Result {
	result := Result{Row: row, Contenders: entries}
	var against []Sample
	for i := range entries {
		e := &entries[i]
		if len(e.Samples) == 0 {
			continue
		}
		if against == nil {
			result.Against, against = e.Name, e.Samples
		}
		var rates, ratios []float64
		for repeat, s := range e.Samples {
			rates, ratios = append(rates, s.rate()), append(ratios, s.rate()/against[repeat].rate())
			e.MeanSize += s.MeanSize / float64(len(e.Samples))
		}
		e.Rate, e.Ratio = spread(rates), spread(ratios)
	}
	return result
}
