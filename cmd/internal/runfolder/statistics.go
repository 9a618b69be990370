package runfolder

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/engine"
)

const (
	// trainPrefix also keeps a spreadsheet from taking a domain's name for a formula.
	trainPrefix = "train_"
	longestRow  = 1 << 16
)

func scoreNames(m *engine.Measures) [3]string {
	return [...]string{m.FitnessName(), cmp.Or(m.Extra, "extra"), cmp.Or(m.Hits, "hits")}
}

func statisticsHeader(m *engine.Measures) string {
	names := []string{"generation", "seconds", "individuals", "nodes", "mean_size", "average", "best"}
	for _, name := range scoreNames(m) {
		names = append(names, trainPrefix+name)
	}
	var header strings.Builder
	_ = csv.NewWriter(&header).WriteAll([][]string{names}) // a Builder cannot fail
	return oneLine(header.String())
}

// oneLine keeps a domain's names from passing for the entries of a log.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// statisticsRow returns what follows the generation's number.
func statisticsRow(p engine.Progress) string {
	return fmt.Sprintf(",%.3f,%d,%d,%g,%g,%g,%g,%g,%d",
		p.Elapsed.Seconds(), p.Individuals, p.Nodes, p.MeanSize, p.Average, p.Best.Fitness, p.Train.Fitness, p.Train.Extra, p.Train.Hits)
}

// Curves is some columns of a run's statistics.
type Curves struct {
	// Fitness is the experiment's name for it.
	Fitness string
	// Best is of a generation, and Champion of the run so far.
	Generation, MeanSize, Average, Best, Champion []float64
}

// Curves returns at most so many evenly spaced generations, with the first and the last. There may be none yet.
func (f *Folder) Curves(most int) (Curves, error) {
	file, err := os.Open(f.Path(Statistics))
	if errors.Is(err, fs.ErrNotExist) {
		return Curves{}, nil
	} else if err != nil {
		return Curves{}, err
	}
	defer file.Close()
	c, err := readCurves(file, most)
	if err != nil {
		return Curves{}, fmt.Errorf("%s is damaged: %w", file.Name(), err)
	}
	return c, nil
}

func readCurves(file io.Reader, most int) (c Curves, _ error) {
	lines, err := thinLines(file, most)
	if err != nil || len(lines) < 2 {
		return c, err
	}
	var unused []float64
	columns := []*[]float64{&c.Generation, &unused, &unused, &unused, &c.MeanSize, &c.Average, &c.Best, &c.Champion}
	rows, err := csv.NewReader(strings.NewReader(strings.Join(lines, ""))).ReadAll()
	if err != nil || len(rows) == 0 || len(rows[0]) < len(columns) {
		return c, errors.New("its rows do not have the columns of a run's statistics")
	}
	c.Fitness = strings.TrimPrefix(rows[0][len(columns)-1], trainPrefix)
	for _, row := range rows[1:] {
		for i, column := range columns {
			value, err := strconv.ParseFloat(row[i], 64)
			if err != nil {
				return c, fmt.Errorf("%.20q in generation %.20s is not a number", row[i], row[0])
			}
			*column = append(*column, value)
		}
	}
	return c, nil
}

// thinLines returns a file's header and at most so many evenly spaced lines, with
// the first and the last. A line that a run is still writing is left out.
func thinLines(file io.Reader, most int) ([]string, error) {
	var header, kept []string
	var last string
	reader, stride := bufio.NewReaderSize(file, longestRow), 1
	for n := -1; ; n++ {
		row, err := reader.ReadSlice('\n')
		line := string(row)
		switch {
		case err == io.EOF && last != "":
			return slices.Concat(header, kept, []string{last}), nil
		case err == io.EOF:
			return slices.Concat(header, kept), nil
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, fmt.Errorf("line %d is longer than any row", n+2)
		case err != nil:
			return nil, err
		case n < 0:
			header = []string{line}
		case n%stride != 0:
			last = line
		default:
			kept, last = append(kept, line), ""
		}
		// With an odd number, halving keeps the line that was just read.
		if len(kept) >= most-2 && len(kept)%2 == 1 {
			for i := 0; i < len(kept); i += 2 {
				kept[i/2] = kept[i]
			}
			kept, stride = kept[:len(kept)/2+1], 2*stride
		}
	}
}
