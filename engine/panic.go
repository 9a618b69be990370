package engine

import (
	"fmt"
	"runtime/debug"
)

func panicked(cause any) error {
	return fmt.Errorf("the domain panicked: %v\n%s", cause, debug.Stack())
}

// catch, when deferred, turns a panic into an error. It belongs wherever a domain's code
// runs, which includes breeding: a variator or a random constant is the domain's too.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = panicked(cause)
	}
}
