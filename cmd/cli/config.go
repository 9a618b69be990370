package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/engine"
)

// A config is a TOML file of settings.
type config struct {
	path       string
	experiment string // if the file names one
	values     map[string]string
}

// longestConfig keeps a data file that was given by mistake from being parsed.
const longestConfig = 1 << 20

func readConfig(path string) (*config, error) {
	c, err := readText(path, parseConfig)
	if err != nil {
		return nil, err
	}
	c.path = path
	return c, nil
}

func parseConfig(r io.Reader) (*config, error) {
	text, err := io.ReadAll(io.LimitReader(r, longestConfig+1))
	if err != nil {
		return nil, err
	}
	if len(text) > longestConfig {
		return nil, usage(errors.New("it is longer than the 1 MiB that a settings file may be"))
	}
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			err = fmt.Errorf("line %d: column %d: %.200s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return nil, usage(err)
	}
	c := &config{values: map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := spelling.Plain(key)
		if _, twice := c.values[name]; twice {
			return nil, usage(fmt.Errorf("%.60q is set twice; letter case, and _ for -, do not matter in a name", name))
		}
		switch value := table[key].(type) {
		case float64:
			c.values[name] = strconv.FormatFloat(value, 'f', -1, 64)
		case string, int64, bool:
			c.values[name] = fmt.Sprint(value)
		default:
			return nil, usage(fmt.Errorf("%.60q must be a number, a string, true or false; settings are not in tables or lists", key))
		}
	}
	c.experiment = c.values["experiment"]
	delete(c.values, "experiment")
	return c, nil
}

func (c *config) apply(e *engine.Experiment) error {
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		if err := e.Set(name, c.values[name]); err != nil {
			return fmt.Errorf("%s: %w", c.path, err)
		}
	}
	return nil
}

// formatConfig returns every setting of an experiment, as a file that --config replays.
func formatConfig(e *engine.Experiment) ([]byte, error) {
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	err := encoder.Encode(map[string]string{"experiment": e.Name})
	for _, s := range e.List() {
		err = errors.Join(err, encoder.Encode(map[string]any{s.Name: typed(s.Value)}))
	}
	return text.Bytes(), err
}

// typed returns the number or truth value that reads back as the same text, or else the text.
func typed(text string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text {
		return n
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && strconv.FormatFloat(x, 'f', -1, 64) == text && x != math.Trunc(x) {
		return x
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}
