package native

import (
	"reflect"
	"testing"
)

func TestSameLayout(t *testing.T) {
	type (
		list struct {
			Next *list
			X, Y []int32
		}
		copied struct {
			Next *copied
			X, Y []int32
		}
		swapped struct {
			Next *swapped
			Y, X []int32
		}
		widened struct {
			Next *widened
			X, Y []int64
		}
	)
	for other, want := range map[reflect.Type]bool{reflect.TypeFor[copied](): true, reflect.TypeFor[swapped](): false, reflect.TypeFor[widened](): false} {
		if got := sameLayout(reflect.TypeFor[list](), other, map[[2]reflect.Type]bool{}); got != want {
			t.Errorf("%v has the same layout: %v", other, got)
		}
	}
}
