// Package setting gives the fields of a struct a text form, as values that check their own range.
// What String returns, Set reads back as the same value, which is what lets a run be resumed.
package setting

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Number is a field that lies from least to most.
func Number[N int | uint64 | float64](field *N, least, most N) flag.Value {
	return number[N]{field, least, most}
}

type number[N int | uint64 | float64] struct {
	field       *N
	least, most N
}

func (n number[N]) String() string { return fmt.Sprint(*n.field) }

func (n number[N]) Set(text string) (err error) {
	var value N
	kind := "a whole number"
	switch parsed := any(&value).(type) {
	case *int:
		*parsed, err = strconv.Atoi(text)
	case *uint64:
		*parsed, err = strconv.ParseUint(text, 10, 64)
	case *float64:
		*parsed, err = strconv.ParseFloat(text, 64)
		kind = "a number"
	}
	if inRange := value >= n.least && value <= n.most; err != nil || !inRange {
		return fmt.Errorf("it must be %s from %v to %v", kind, n.least, n.most)
	}
	*n.field = value
	return nil
}

// Toggle is a field that is true or false.
func Toggle(field *bool) flag.Value { return toggle{field} }

type toggle struct{ field *bool }

func (t toggle) String() string { return strconv.FormatBool(*t.field) }

func (t toggle) Set(text string) (err error) {
	if *t.field, err = strconv.ParseBool(text); err != nil {
		return errors.New("it must be true or false")
	}
	return nil
}

// Duration is a time that is not negative.
func Duration(field *time.Duration) flag.Value { return duration{field} }

type duration struct{ field *time.Duration }

func (d duration) String() string { return d.field.String() }

func (d duration) Set(text string) (err error) {
	if *d.field, err = time.ParseDuration(text); err != nil || *d.field < 0 {
		return errors.New("it must be a length of time such as 90s, 5m or 1h30m")
	}
	return nil
}

// Bytes is an amount of memory.
func Bytes(field *int64) flag.Value { return byteCount{field} }

type byteCount struct{ field *int64 }

// String gives the short form only if it reads back as the same number.
func (b byteCount) String() string {
	short := strings.ReplaceAll(humanize.IBytes(uint64(*b.field)), " ", "")
	if bytes, err := humanize.ParseBytes(short); err == nil && *b.field > 0 && bytes == uint64(*b.field) {
		return short
	}
	return strconv.FormatInt(*b.field, 10)
}

func (b byteCount) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes > 1<<50 {
		return errors.New("it must be an amount of memory such as 500MB or 2GiB")
	}
	*b.field = int64(bytes)
	return nil
}

// OneOf is a choice among values that are their own names.
func OneOf[T ~string](field *T, values ...T) flag.Value {
	c := choice[T]{field: field, values: values}
	for _, value := range values {
		c.names = append(c.names, string(value))
	}
	return c
}

// Named is a choice among values that have a name each.
func Named[T comparable](field *T, values []T, names ...string) flag.Value {
	return choice[T]{field, values, names}
}

type choice[T comparable] struct {
	field  *T
	values []T
	names  []string
}

func (c choice[T]) String() string {
	if i := slices.Index(c.values, *c.field); i >= 0 {
		return c.names[i]
	}
	return fmt.Sprint(*c.field)
}

func (c choice[T]) Set(text string) error {
	i := slices.Index(c.names, strings.ToLower(text))
	if i < 0 {
		return fmt.Errorf("it must be one of %s", strings.Join(c.names, ", "))
	}
	*c.field = c.values[i]
	return nil
}
