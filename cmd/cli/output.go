package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
)

// notice tells the user something that is not a result.
func notice(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "pounce:", inert(fmt.Sprintf(format, args...)))
}

// isObeyed reports whether a terminal would act on a character, other than by laying text out.
func isObeyed(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' && r != '\t'
}

// inert spells out the characters that a terminal would obey, which the names in someone else's file may hold.
func inert(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if isObeyed(r) {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// isClosedPipe reports whether the reader of the output has gone, as head does. That needs no message.
func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// newTable aligns the tab-separated lines written to it. Flush reports any failure to write.
func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }
