package cli

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/cmd/internal/report"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
)

// The columns of statistics.csv that are drawn, as [statisticsHeader] has them.
const (
	generationColumn = 0
	meanSizeColumn   = 4
	averageColumn    = 5
	bestColumn       = 6
	championColumn   = 7
)

// addProgress draws fitness and size over the generations.
func (r *reporter) addProgress() error {
	path := r.folder.Path(runfolder.Statistics)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	lines, err := thinLines(file, report.MaxPoints)
	if err != nil || len(lines) < 2 {
		return err
	}
	rows, err := csv.NewReader(strings.NewReader(strings.Join(lines, ""))).ReadAll()
	if err != nil || len(rows) == 0 || len(rows[0]) <= championColumn {
		return fmt.Errorf("%s is damaged: its rows do not have the columns of a run's statistics", path)
	}
	var columns [championColumn + 1][]float64
	for _, row := range rows[1:] {
		for i := range columns {
			value, err := strconv.ParseFloat(row[i], 64)
			if err != nil {
				return fmt.Errorf("%s is damaged: %.20q in generation %.20s is not a number", path, row[i], row[generationColumn])
			}
			columns[i] = append(columns[i], value)
		}
	}
	series := func(name string, column int) report.Series {
		return report.Series{Name: name, X: columns[generationColumn], Y: columns[column]}
	}
	r.Graphs = append(r.Graphs,
		report.Graph{Title: "Fitness", X: "generation", Y: strings.TrimPrefix(rows[0][championColumn], "train_"), Series: []report.Series{
			series("best so far", championColumn), series("generation's best", bestColumn), series("generation's mean", averageColumn),
		}},
		report.Graph{Title: "Size", X: "generation", Y: "nodes", Linear: true, Series: []report.Series{series("generation's mean", meanSizeColumn)}},
	)
	return nil
}

// thinLines returns a file's header and at most so many evenly spaced lines, with
// the first and the last. A line that a run is still writing is left out.
func thinLines(file io.Reader, most int) ([]string, error) {
	var header, kept []string
	var latest string
	reader, stride := bufio.NewReader(file), 1
	for n := -1; ; n++ {
		line, err := reader.ReadString('\n')
		switch {
		case err == io.EOF && latest != "":
			return slices.Concat(header, kept, []string{latest}), nil
		case err == io.EOF:
			return slices.Concat(header, kept), nil
		case err != nil:
			return nil, err
		case n < 0:
			header = []string{line}
		case n%stride != 0:
			latest = line
		default:
			kept, latest = append(kept, line), ""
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
