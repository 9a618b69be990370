package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/pounce-gp/pounce/engine"
)

// An object is a JSON object whose fields keep their order. Its zero value is empty.
type object struct {
	fields []byte
	// digits is the precision of numbers; 0 keeps every bit.
	digits int
}

func (o *object) raw(name string, value []byte) {
	if len(o.fields) > 0 {
		o.fields = append(o.fields, ',')
	}
	o.fields = fmt.Appendf(o.fields, "%s:%s", quote(name), value)
}

func (o *object) text(name, value string)          { o.raw(name, quote(value)) }
func (o *object) integer(name string, value int64) { o.raw(name, strconv.AppendInt(nil, value, 10)) }
func (o *object) number(name string, value float64) {
	o.raw(name, appendNumber(nil, value, o.digits))
}

// score adds the parts of a score that have names.
func (o *object) score(prefix string, m *engine.Measures, s engine.Score) {
	o.number(prefix+m.FitnessName(), s.Fitness)
	if m.Extra != "" {
		o.number(prefix+m.Extra, s.Extra)
	}
	if m.Hits != "" {
		o.integer(prefix+m.Hits, int64(s.Hits))
	}
}

func (o *object) bytes() []byte { return fmt.Appendf(nil, "{%s}", o.fields) }

// print writes the object to standard output, on one line.
func (o *object) print() error {
	_, err := os.Stdout.Write(append(o.bytes(), '\n'))
	return err
}

// quote leaves the < and > of primitives' names as they are.
func quote(text string) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return bytes.TrimSpace(quoted.Bytes())
}

// appendNumber gives null for what JSON has no number for.
func appendNumber(to []byte, x float64, digits int) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return append(to, "null"...)
	case digits == 0:
		return strconv.AppendFloat(to, x, 'g', -1, 64)
	}
	return strconv.AppendFloat(to, x, 'g', digits, 64)
}

// runJSON returns the fields that every kind of run has. The caller adds the
// best program, its size and its scores.
func runJSON(e *engine.Experiment, r *engine.Result) *object {
	o := new(object)
	o.text("experiment", e.Name)
	o.raw("seed", strconv.AppendUint(nil, e.Settings.Seed, 10))
	o.integer("population", int64(e.Settings.Population))
	o.integer("generations", int64(r.Generations))
	o.text("stop", string(r.Stop))
	o.number("seconds", r.Elapsed.Round(1e6).Seconds())
	o.integer("individuals", r.Individuals)
	o.number("mean_size", float64(r.Nodes)/float64(r.Individuals))
	o.number("final_mean_size", r.MeanSize)
	o.integer("nodes", r.Nodes)
	o.integer("nodes_computed", max(0, r.Nodes-r.Usage.Spared))
	o.text("digest", r.Digest)
	o.number("average", r.Average)
	o.number("best", r.Best.Fitness)
	var backends object
	backends.integer("vm", r.Usage.VM)
	backends.integer("jit", r.Usage.JIT)
	backends.integer("plugin", r.Usage.Plugin)
	o.raw("backends", backends.bytes())
	return o
}
