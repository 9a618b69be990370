package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, text, target string, options Options) *Table {
	t.Helper()
	got, err := Load(strings.NewReader(text), target, options)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func wantValues(t *testing.T, got *Table, columns ...[]float64) {
	t.Helper()
	if all := append(slices.Clone(got.Inputs), got.Target); !reflect.DeepEqual(all, columns) {
		t.Errorf("got %v, want %v", all, columns)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func wantNotices(t *testing.T, got Report, want ...string) {
	t.Helper()
	if !slices.Equal(got.Notices, want) {
		t.Errorf("got notices %q, want %q", got.Notices, want)
	}
}

func pack(t *testing.T, format, text string) string {
	t.Helper()
	var packed bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&packed)
	if format == "zstd" {
		var err error
		if w, err = zstd.NewWriter(&packed); err != nil {
			t.Fatal(err)
		}
	}
	_, err := io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

const plainFile = "größe,y\n1.5,1200\n-2,4\n"

// sameTable holds plainFile as other programs save it.
var sameTable = map[string]string{
	"plain":              plainFile,
	"CRLF":               "größe,y\r\n1.5,1200\r\n-2,4",
	"CR":                 "größe,y\r1.5,1200\r-2,4\r",
	"byte-order mark":    "\ufeff" + plainFile,
	"Windows-1252":       "gr\xf6\xdfe;y\n1,5;1\xa0200\n-2;4\n",
	"combining accent":   "gro\u0308ße,y\n1.5,1200\n-2,4\n",
	"decimal commas":     "größe;y\n1,5;1.200\n-2;4,0\n",
	"quoted commas":      "größe,y\n\"1,5\",1200\n-2,4\n",
	"thousands":          "größe,y\n1.5,\"1,200\"\n−2,４\n",
	"tabs":               "größe\ty\n1,5\t1200\n-2\t4\n",
	"bars":               "größe|y\n1.5|1200\n-2|4\n",
	"spaces":             "  \"größe\"   y\n  1.5  1.2e3 \n -2 \t +4\n",
	"commented header":   "# größe y\n1.5 1200\n-2 4\n",
	"padding":            " \"größe\" , y \n1.5, 1200\n-2, \"4\"\n",
	"blank rows":         "\ngröße,y\n\n1.5,1200\n  \n-2,4\n,\n",
	"trailing separator": "größe,y,\n1.5,1200,\n-2,4,\n",
	"title":              "Results of 2024\n" + plainFile,
	"padded title":       "Results,\n,\n" + plainFile,
	"export details":     "Exported,today\nBy,me\n\n" + plainFile,
	"separator line":     "sep=;\ngröße;y\n1,5;1200\n-2;4\n",
	"row labels":         ",größe,y\n0,1.5,1200\n1,-2,4\n",
	"text":               "größe,note,y\n1.5,\"a,\n\"\"b\"\";1;2\",1200\n-2,5\" nail,4\n",
}

func TestFormsOfOneTable(t *testing.T) {
	forms := map[string]string{"gzip": pack(t, "gzip", plainFile), "zstd": pack(t, "zstd", plainFile)}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plainFile)
		if err != nil {
			t.Fatal(err)
		}
		forms[fmt.Sprint("UTF-16 ", order)] = text
	}
	for _, group := range []map[string]string{forms, sameTable} {
		for name, text := range group {
			t.Run(name, func(t *testing.T) {
				got := load(t, text, "Y", Options{})
				wantValues(t, got, []float64{1.5, -2}, []float64{1200, 4})
				if name := got.Schema.Inputs[0].Name; name != "größe" {
					t.Errorf("the input is named %q", name)
				}
			})
		}
	}
}

func TestHeaderlessForms(t *testing.T) {
	for _, text := range []string{"1,2\n3,4\n", "1,0;2,0\n3,0;4,0\n", "1 2\n3 4\n", "1, 2\n3, 4\n", "My data\n1.0,2\n3.0,4\n", "1,2,a\n3,4,b\n", "?,9\n1,2\n3,4\n"} {
		t.Run(text, func(t *testing.T) {
			wantValues(t, load(t, text, "2", Options{}), []float64{1, 3}, []float64{2, 4})
		})
	}
}

func TestTargetChoice(t *testing.T) {
	for choice, want := range map[string]Column{"t": {"t", 1}, "T": {"T", 2}, "1": {"1", 3}, "2": {"T", 2}, "MASS": {"Mass", 4}, "ma_ss": {"Mass", 4}, "": {"Mass", 4}} {
		if got := load(t, "t,T,1,Mass\n1,2,3,4\n5,6,7,8\n", choice, Options{}).Schema.Target; got != want {
			t.Errorf("%q chose %v, want %v", choice, got, want)
		}
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	got := load(t, "day,a,none,y,id\n2024-01-01,?,,1,1\n,2,,3,x\n2024-01-03,4,,NA,2\n2024-01-04,5,,6,\n", "y", Options{Ignore: []string{"ID"}})
	wantValues(t, got, []float64{2, 5}, []float64{3, 6})
	wantNotices(t, got.Report,
		`left out 1 column of text or dates: "day" (such as "2024-01-01")`,
		`left out 1 empty column: "none"`,
		`left out 2 of 4 rows with a missing value: 1 in "a" (first on line 2), 1 in "y" (first on line 4)`)
	if want := (Schema{[]Column{{"a", 2}}, Column{"y", 4}, 5}); got.RowsUsed != 2 || got.RowsSkipped != 2 || !reflect.DeepEqual(got.Schema, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTotalsAreNoticed(t *testing.T) {
	got := load(t, "who,a,y\nx,1,2\nz,3,4\nTotal,4,6\n", "y", Options{})
	wantNotices(t, got.Report, "line 4 looks like a row of totals but is read as data; delete it if it is one",
		`left out 1 column of text or dates: "who" (such as "x")`)
}

var refusals = []struct{ text, target, message string }{
	{"", "y", "the file is empty"},
	{"a,y\n", "y", "no rows of data"},
	{"a,y\n1,2\n", "y", "only one row of data"},
	{"a,y\n1,2\n?,3\n", "y", "only one row is complete"},
	{"a,y\n1,\n?,3\n", "y", "no rows are left"},
	{"a,y\n1,\n2,\n", "y", `the target "y" has no values`},
	{"a,y\n1,7\n2,7\n", "y", `"y" (column 2) is constant: it is 7`},
	{"y\n1,5\n2,5\n", "y", "no column of numbers to use besides"},
	{"a,a,y\n1,2,3\n", "y", `line 1: the name "a" is repeated, in columns 1 and 2`},
	{"ab,Ab\n1,2\n", "AB", "write the name exactly"},
	{"mass,speed\n1,2\n", "sped", `the nearest is "speed"`},
	{"a,y\n1,2\n", "3", "there is no column 3"},
	{"1,2\n3,4\n", "y", "has no header, so give a number from 1 to 2"},
	{"a,y\n1,2\n\noops,3\n4,5\n", "y", `line 4, column 1 ("a"): "oops" is not a number`},
	{"a,y\noops,2\n3,3\n4,5\n", "y", `line 2, column 1 ("a"): "oops"`},
	{"a,y\n1,2\n0x10,3\n", "y", `"0x10" is not a number`},
	{"a,y\n1,u\n2,v\n", "y", `line 2, column 2 ("y"): "u" is not a number`},
	{"a,y\nm,kg\n1,2\n3,4\n", "y", "keep only one header line"},
	{"a,y\n1,2\n-Inf,3\n", "y", `line 3, column 1 ("a"): "-Inf" is infinite`},
	{"a,y\n1,2\n2,1e999\n", "y", `"1e999" is infinite or beyond`},
	{"a;y\n1.234;2\n3;4\n", "y", `line 2, column 1 ("a"): "1.234" could hold a decimal mark or a thousands mark`},
	{"a,y\n\"1,234\",2\n3,4\n", "y", `"1,234" could hold`},
	{"a;b;y\n1,5;1.5;2.5\n2,5;2.5;3.5\n", "y", `"1,5" does not fit the file's decimal mark '.'`},
	{"a,y\n1,2\n3\n4,5\n", "y", "line 3 has 1 cell but the table has 2 columns"},
	{"a,y\n1,2\n3,5,6\n4,5\n", "y", "line 3 has 3 cells"},
	{"a,y\n1,2,3\n4,5,6\n", "y", "line 1 has 2 names but the rows below have 3 cells"},
	{"a,y,n\n1,2,x\n3,4,\"x\n5,6,x\n", "y", "line 3, column 3: a quote opens here"},
	{"a,y,n\n1,2,x\n3,4,\"x\n5,6,\"x\"\n", "y", "line 3, column 3: a quote opens here"},
	{"PK\x03\x04\x14\x00", "y", "save it as CSV"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		t.Run(c.text, func(t *testing.T) {
			_, err := Load(strings.NewReader(c.text), c.target, Options{})
			wantError(t, err, c.message)
		})
	}
}

func TestDecimalMark(t *testing.T) {
	const text = "a;y\n1,234;2\n3;4\n"
	if _, err := Load(strings.NewReader(text), "y", Options{}); !errors.Is(err, ErrDecimalMark) {
		t.Errorf("got %v, want ErrDecimalMark", err)
	}
	wantValues(t, load(t, text, "y", Options{Decimal: DecimalComma}), []float64{1.234, 3}, []float64{2, 4})
	wantValues(t, load(t, text, "y", Options{Decimal: DecimalPoint}), []float64{1234, 3}, []float64{2, 4})

	late := load(t, "a;y\n"+strings.Repeat("1;2\n", sampleBytes/2)+"0,5;1.234\n", "y", Options{})
	if last := late.RowsUsed - 1; late.Inputs[0][last] != 0.5 || late.Target[last] != 1234 {
		t.Errorf("after the sample, read %v and %v", late.Inputs[0][last], late.Target[last])
	}
}

// The rows shorten, so the estimate from the file's size falls short.
func TestColumnsOutgrowTheEstimate(t *testing.T) {
	text := []byte("a,y,note\n")
	var inputs, target []float64
	for i := range 20_000 {
		if i < 100 {
			text = fmt.Appendf(text, ",%d,%s\n", i, strings.Repeat("x", 1000))
			continue
		}
		text = fmt.Appendf(text, "%d,%d,\n", i, -i)
		inputs, target = append(inputs, float64(i)), append(target, float64(-i))
	}
	wantValues(t, loadFile(t, writeFile(t, text)), inputs, target)
}

func writeFile(t testing.TB, text []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadFile(t testing.TB, path string) *Table {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	got, err := Load(file, "y", Options{})
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestThousandsOfColumns(t *testing.T) {
	got := load(t, strings.Repeat("1,", 5000)+"2\n"+strings.Repeat("3,", 5000)+"4\n", "5001", Options{})
	wantValues(t, got, append(slices.Repeat([][]float64{{1, 3}}, 5000), []float64{2, 4})...)
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestLimits(t *testing.T) {
	after := func(start string, rest endless) io.Reader { return io.MultiReader(strings.NewReader(start), rest) }
	bomb := "a,y,note\n" + strings.Repeat("1,2,"+strings.Repeat("x", 1<<16)+"\n", expansionGrace>>16+1)
	packed := pack(t, "gzip", plainFile)
	for _, c := range []struct {
		file    io.Reader
		message string
	}{
		{after(plainFile, '1'), "line 4 is longer than the limit"},
		{after(plainFile, '\n'), "blank lines in a row"},
		{after(plainFile+`"`, '\n'), "line 4, column 1: a quote opens here"},
		{strings.NewReader(strings.Repeat("1,", maxColumns) + "1"), "limit of 50000 columns"},
		{strings.NewReader(pack(t, "gzip", bomb)), "unpack it first"},
		{strings.NewReader(pack(t, "zstd", bomb)), "unpack it first"},
		{strings.NewReader(packed[:len(packed)-6]), "damaged or cut short"},
	} {
		_, err := Load(c.file, "y", Options{})
		wantError(t, err, c.message)
	}
}

func TestALongFileIsRefusedByCountingAhead(t *testing.T) {
	for maxRows, refused := range map[int]bool{2: true, 3: false} {
		file, err := os.Open(writeFile(t, []byte("a,y\n1,2\n\n3,\"4\n\"\n5,6\n")))
		if err != nil {
			t.Fatal(err)
		}
		r, err := openReader(file, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := r.checkLength(maxRows); refused {
			wantError(t, err, "line 6: the table has more than the limit")
		} else if err != nil || r.nextRow() != nil || r.line != 2 {
			t.Errorf("got %v, and then line %d", err, r.line)
		}
		if err := file.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

// Each row is also one number with a decimal comma.
func TestANameMayHoldAnotherSeparator(t *testing.T) {
	for _, name := range []string{"a|b", "a;b", "a b"} {
		wantValues(t, load(t, name+",y\n1,2\n3,4\n", "y", Options{}), []float64{1, 3}, []float64{2, 4})
	}
}

func TestALastColumnOfTextAsksForATarget(t *testing.T) {
	for _, ignore := range [][]string{nil, {"name"}} {
		_, err := Load(strings.NewReader("a,y,name\n1,2,ant\n3,4,bee\n"), "", Options{Ignore: ignore})
		if wantError(t, err, "unless you name another"); errors.Is(err, ErrStrayText) {
			t.Errorf("%v cannot be cured by ignoring the column", err)
		}
	}
}

func TestLoadLike(t *testing.T) {
	schema := Schema{Inputs: []Column{{"a", 3}, {"b", 4}}, Target: Column{"y", 1}, Width: 4}
	for _, text := range []string{"B;z;z;Y;a\n2;x;;3;1\n?;x;1;3;1\n", "3,x,1,2\n"} {
		got, err := LoadLike(strings.NewReader(text), schema, Options{})
		if err != nil {
			t.Fatal(err)
		}
		wantValues(t, got, []float64{1}, []float64{2}, []float64{3})
	}
	for text, message := range map[string]string{
		"a,bb,y\n1,2,3\n":    `no column is named "b"; the nearest is`,
		"a,b,b,y\n1,2,3,4\n": `"b" is repeated`,
		"a,b,y\n1,x,3\n":     `line 2, column 2 ("b"): "x" is not a number`,
		"1,2,3\n":            "no header and 3 columns, where the model expects 4",
	} {
		_, err := LoadLike(strings.NewReader(text), schema, Options{})
		wantError(t, err, message)
	}
	_, err := LoadLike(strings.NewReader("t\n1\n"), Schema{Inputs: []Column{{"t", 1}}, Target: Column{"T", 2}}, Options{})
	wantError(t, err, `both "t" and "T" are needed`)
}
