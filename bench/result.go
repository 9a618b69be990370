package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
)

// version is that of the JSON of a [Result].
const version = 1

// A Result is a measured row.
type Result struct {
	Version int    `json:"version"`
	Row     string `json:"row"`
	Work
	// Against names the contender that the ratios refer to: the fastest peer, or else the first that ran.
	Against    string  `json:"against"`
	Contenders []Entry `json:"contenders"`
}

// Work describes what a row's contenders do.
type Work struct {
	// Cases is how many an individual is scored on. A GPop is one node on one case.
	Cases int `json:"cases"`
	// Fitness is the name of the samples' fitness.
	Fitness  string `json:"fitness"`
	Minimise bool   `json:"minimise"`
	// Target is set if the contenders race to that fitness.
	Target *float64 `json:"target,omitempty"`
	// Doubt, if it is set, says why the row should be measured again.
	Doubt string `json:"doubt,omitempty"`
}

// A Sample is what one run did.
type Sample struct {
	Seed uint64 `json:"seed"`
	Times
	Generations int     `json:"generations,omitzero"`
	Individuals float64 `json:"individuals"`
	MeanSize    float64 `json:"mean_size"`
	// NodesComputed are those that no cache spared. It is 0 if the contender does not say.
	NodesComputed float64 `json:"nodes_computed,omitzero"`
	// Fitness is that of the run's best, or the mean of an eval. It is nil unless it is finite.
	Fitness *float64 `json:"final_fitness,omitempty"`
	// Missed means that the time ran out before the target was reached.
	Missed bool `json:"missed,omitzero"`
}

func (s Sample) nodes() float64 { return s.Individuals * s.MeanSize }

// uncached returns the sample of a contender that computes every node.
func (s Sample) uncached() Sample {
	s.NodesComputed = s.nodes()
	return s
}

func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// An Entry is one contender's figures, or why it could not run.
type Entry struct {
	Name    string `json:"name"`
	IsPeer  bool   `json:"peer"`
	Failure string `json:"failure,omitempty"`

	CPUSeconds Spread `json:"cpu_seconds,omitzero"`
	Rate       Spread `json:"individuals_per_cpu_second,omitzero"`
	ClockRate  Spread `json:"individuals_per_second,omitzero"`
	// Nominal counts every node of every individual, and Computed those that no cache spared.
	Nominal  Spread `json:"gpops_per_cpu_second,omitzero"`
	Computed Spread `json:"computed_gpops_per_cpu_second,omitzero"`
	// Ratio compares the runs of each repeat by their Rate or, in a race, by their time.
	// NodeRatio compares them by Nominal.
	Ratio     Spread `json:"ratio,omitzero"`
	NodeRatio Spread `json:"gpops_ratio,omitzero"`

	MeanSize float64 `json:"mean_size,omitzero"`
	// SizesDiffer means that the ratio says little: the larger mean size is over a third more than the smaller.
	SizesDiffer bool     `json:"sizes_differ,omitzero"`
	Fitness     *Spread  `json:"final_fitness,omitempty"`
	Samples     []Sample `json:"runs,omitempty"`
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

func (e *Entry) spreadOf(figure func(repeat int, s Sample) float64) Spread {
	values := make([]float64, len(e.Samples))
	for repeat, s := range e.Samples {
		values[repeat] = figure(repeat, s)
	}
	return spread(values)
}

func (w Work) speed(s Sample) float64 {
	if w.Target != nil {
		return 1 / s.CPUSeconds
	}
	return s.Individuals / s.CPUSeconds
}

func (w Work) gpops(nodes float64, s Sample) float64 { return nodes * float64(w.Cases) / s.CPUSeconds }

func summarise(row string, work Work, entries []Entry) Result {
	result := Result{Version: version, Row: row, Work: work, Contenders: entries}
	var ran []*Entry
	for i := range entries {
		if e := &entries[i]; len(e.Samples) > 0 {
			e.measure(work)
			ran = append(ran, e)
		}
	}
	if len(ran) == 0 {
		return result
	}
	speed := func(e *Entry) float64 {
		return e.spreadOf(func(_ int, s Sample) float64 {
			if s.Missed { // or a peer could lead a race by giving up first
				return 0
			}
			return work.speed(s)
		}).Median
	}
	against := ran[0]
	for _, e := range ran {
		if e.IsPeer && speed(e) > speed(against) {
			against = e
		}
	}
	for _, e := range ran {
		e.compare(work, against)
	}
	result.Against = against.Name
	return result
}

func (e *Entry) measure(w Work) {
	e.CPUSeconds = e.spreadOf(func(_ int, s Sample) float64 { return s.CPUSeconds })
	e.Rate = e.spreadOf(func(_ int, s Sample) float64 { return s.Individuals / s.CPUSeconds })
	e.ClockRate = e.spreadOf(func(_ int, s Sample) float64 { return s.Individuals / s.Seconds })
	e.Nominal = e.spreadOf(func(_ int, s Sample) float64 { return w.gpops(s.nodes(), s) })
	e.Computed = e.spreadOf(func(_ int, s Sample) float64 { return w.gpops(s.NodesComputed, s) })
	var fitness []float64
	for _, s := range e.Samples {
		if e.MeanSize += s.MeanSize / float64(len(e.Samples)); s.Fitness != nil {
			fitness = append(fitness, *s.Fitness)
		}
	}
	if len(fitness) > 0 {
		e.Fitness = new(spread(fitness))
	}
}

func (e *Entry) compare(w Work, other *Entry) {
	e.Ratio = e.spreadOf(func(i int, s Sample) float64 { return w.speed(s) / w.speed(other.Samples[i]) })
	if w.Target == nil {
		e.NodeRatio = e.spreadOf(func(i int, s Sample) float64 {
			return w.gpops(s.nodes(), s) / w.gpops(other.Samples[i].nodes(), other.Samples[i])
		})
		e.SizesDiffer = 3*max(e.MeanSize, other.MeanSize) > 4*min(e.MeanSize, other.MeanSize)
	}
}

// ReadResults reads results that were written as JSON, one after another.
func ReadResults(r io.Reader) (results []Result, _ error) {
	const longest = 16 << 20 // some 100,000 runs
	limited := &io.LimitedReader{R: r, N: longest + 1}
	for decoder := json.NewDecoder(limited); ; {
		var result Result
		switch err := decoder.Decode(&result); {
		case limited.N == 0:
			return nil, fmt.Errorf("it is longer than the limit of %d MiB", longest>>20)
		case err == io.EOF:
			return results, nil
		case err != nil:
			return nil, fmt.Errorf("result %d: %w", len(results)+1, err)
		case result.Version != version:
			return nil, fmt.Errorf("result %d has version %d, and 'pounce bench --json' writes %d", len(results)+1, result.Version, version)
		}
		results = append(results, result)
	}
}
