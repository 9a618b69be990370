package table

import (
	"errors"
	"io"
	"strings"
	"testing"
)

var ratioSchema = Schema{Inputs: []Column{{"a", 2}, {"b", 3}}, Target: Column{"y", 1}, Width: 3}

func ratio(inputs []float64) float64 { return inputs[0] / inputs[1] }

func TestPredict(t *testing.T) {
	for text, want := range map[string]string{
		"b,id,A\n2,007,-1.50\n":       "b,id,A,prediction\n2,007,-1.50,-0.75\n",
		"a;b;n\n-1,5;1.000;caf\xe9\n": "a,b,n,prediction\n-1.5,1000,café,-0.0015\n",
		"a,b,prediction\n4e6,2,3\n":   "a,b,prediction,prediction2\n4e6,2,3,2000000\n",
		"a,b\n?,NA\n":                 "a,b,prediction\n?,NA,\n",
		"a,b\n1,2\n,\n\n1,4\n,\n":     "a,b,prediction\n1,2,0.5\n,,\n1,4,0.25\n",
		"?,1,2\n":                     "x1,x2,x3,prediction\n?,1,2,0.5\n",
		"1,2\n":                       "x1,x2,prediction\n1,2,0.5\n",
		"a,b,=c\n1,2,=1+1\n1,2,-1+1\n1,2,\"\t@x\"\n1,2,+x\n1,2,x;=y\n1,2,a-b\n": "a,b,'=c,prediction\n" +
			"1,2,'=1+1,0.5\n1,2,'-1+1,0.5\n1,2,'@x,0.5\n1,2,'+x,0.5\n1,2,x;'=y,0.5\n1,2,a-b,0.5\n",
	} {
		var out strings.Builder
		if _, err := Predict(&out, strings.NewReader(text), ratioSchema, Options{}, ratio); err != nil || out.String() != want {
			t.Errorf("%q gave %q, %v; want %q", text, out.String(), err, want)
		}
	}
}

func TestPredictKeepsRowsWithoutAPrediction(t *testing.T) {
	var out strings.Builder
	report, err := Predict(&out, strings.NewReader("a,b\n1,\n1,0\n\n1,4\n"), ratioSchema, Options{}, ratio)
	if err != nil || out.String() != "a,b,prediction\n1,,\n1,0,\n1,4,0.25\n" || report.RowsUsed != 1 || report.RowsSkipped != 2 {
		t.Errorf("got %q, %+v, %v", out.String(), report, err)
	}
	wantNotices(t, report, "no prediction for 1 row with a missing value (first on line 2)",
		"no prediction for 1 row where the formula has no finite value (first on line 3)")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestPredictErrors(t *testing.T) {
	_, err := Predict(io.Discard, strings.NewReader("a,b\n1,2\n?,x\n"), ratioSchema, Options{}, ratio)
	wantError(t, err, `line 3, column 2 ("b"): "x" is not a number`)
	_, err = Predict(io.Discard, strings.NewReader("a,b\n"), ratioSchema, Options{}, ratio)
	wantError(t, err, "no rows of data")
	_, err = Predict(io.Discard, strings.NewReader("a,b\n,\n"), ratioSchema, Options{}, ratio)
	wantError(t, err, "no rows of data")
	_, err = Predict(fullDisk{}, strings.NewReader("a,b\n1,2\n"), ratioSchema, Options{}, ratio)
	wantError(t, err, "disk full")
}
