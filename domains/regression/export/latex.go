package export

import (
	"regexp"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

var (
	// A letter, perhaps with a number that is set as its subscript.
	latexSymbol  = regexp.MustCompile(`^([A-Za-z])([0-9]*)$`)
	latexEscaper = strings.NewReplacer(
		`\`, `\textbackslash{}`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`,
		"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
		"{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`)
)

// latexWriter holds the column names.
type latexWriter []string

func latexMath(f formula.Formula) string { return latexWriter(f.Names).write(f.Expr) + "\n" }

func (names latexWriter) write(e *formula.Expr) string {
	if value, ok := e.AsConst(); ok {
		return latexNumber(value)
	}
	if column, ok := e.AsVar(); ok {
		return latexName(names[column])
	}
	fn, args, _ := e.AsCall()
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = names.write(arg)
	}
	switch fn {
	case formula.Add:
		return parts[0] + " + " + latexOperand(args[1], parts[1])
	case formula.Sub:
		return parts[0] + " - " + latexOperand(args[1], parts[1])
	case formula.Mul:
		return bracketIf(isSum(args[0]), parts[0]) + ` \cdot ` + latexOperand(args[1], parts[1])
	case formula.Div:
		return `\frac{` + parts[0] + "}{" + parts[1] + "}"
	case formula.Neg:
		return "-" + latexOperand(args[0], parts[0])
	case formula.Abs:
		return `\left|` + parts[0] + `\right|`
	case formula.Sqrt:
		return `\sqrt{` + parts[0] + "}"
	case formula.Square:
		return latexPower(args[0], parts[0], "2")
	case formula.Pow:
		return latexPower(args[0], parts[0], parts[1])
	case formula.Log:
		return `\ln` + bracketIf(true, parts[0])
	}
	name := `\` + fn.String()
	if _, isOwn := fn.Own(); isOwn {
		name = `\operatorname{` + latexEscaper.Replace(fn.String()) + "}"
	}
	return name + bracketIf(true, strings.Join(parts, ", "))
}

func latexOperand(e *formula.Expr, text string) string {
	return bracketIf(isSum(e) || strings.HasPrefix(text, "-"), text)
}

func latexPower(base *formula.Expr, text, exponent string) string {
	_, isColumn := base.AsVar()
	isPlainNumber := strings.Trim(text, "0123456789.") == ""
	return bracketIf(!isColumn && !isPlainNumber, text) + "^{" + exponent + "}"
}

func isSum(e *formula.Expr) bool {
	fn, _, isCall := e.AsCall()
	return isCall && (fn == formula.Add || fn == formula.Sub)
}

func bracketIf(needed bool, text string) string {
	if needed {
		return `\left(` + text + `\right)`
	}
	return text
}

var latexNumberWords = strings.NewReplacer("inf", `\infty`, "nan", `\mathrm{NaN}`)

func latexNumber(value float64) string {
	text := formula.FormatNumber(value)
	if digits, exponent, found := strings.Cut(text, "e"); found {
		return digits + ` \times 10^{` + exponent + "}"
	}
	return latexNumberWords.Replace(text)
}

func latexName(name string) string {
	match := latexSymbol.FindStringSubmatch(name)
	switch {
	case match == nil:
		return `\text{` + latexEscaper.Replace(printable(name)) + "}"
	case match[2] == "":
		return name
	}
	return match[1] + "_{" + match[2] + "}"
}
