package regalloc

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// outputs tracks the results of a function. One is stored as soon as it is
// computed, which frees its register, unless that would overwrite a parameter
// that is still needed.
type outputs struct {
	late    []int32      // results that are stored at the end
	carried []lane.Value // the Param instruction of each carried result, or -1
}

func (a *Allocator) planOutputs() {
	f, end := a.f, lane.Value(len(a.f.Code))
	a.late, a.carried = a.late[:0], a.carried[:0]
	stored := f.Results
	if f.Loops {
		stored = stored[:len(stored)-1]
		a.values[f.Results[len(stored)]].lastUse = end
		a.carried = append(a.carried, slices.Repeat([]lane.Value{-1}, f.Carried)...)
		for v, in := range f.Code {
			if in.Op == lane.Param && int(in.A) < f.Carried {
				a.carried[in.A] = lane.Value(v)
			}
		}
	}
	for i, v := range stored {
		switch {
		case i < f.Carried && a.carried[i] == v: // it stays as it is
		case f.Code[v].Op.Arithmetic() && a.values[v].output == 0:
			a.values[v].output = int32(i) + 1
		default:
			a.postpone(int32(i))
		}
	}
}

func (a *Allocator) postpone(result int32) {
	a.late = append(a.late, result)
	a.values[a.f.Results[result]].lastUse = lane.Value(len(a.f.Code))
}

func (a *Allocator) placeOfResult(result int32) Place {
	if a.layout.To != nil {
		return a.layout.To[result]
	}
	if int(result) < a.f.Carried {
		return Frame.At(a.layout.Params + int(result))
	}
	return Results.At(int(result) - a.f.Carried)
}

func (a *Allocator) storeEarly(v lane.Value) {
	result := a.values[v].output - 1
	if int(result) < len(a.carried) && a.carried[result] >= 0 && a.values[a.carried[result]].lastUse > v {
		a.postpone(result)
		return
	}
	a.Store(a.placeOfResult(result), v)
	a.Retire(v, v)
}

// Finish stores the remaining results. For a loop it returns the register
// that holds the mask for another round.
func (a *Allocator) Finish() Place {
	if a.f.Loops {
		for _, result := range a.late {
			a.rescue(a.f.Results[result])
		}
		a.rescue(a.f.Results[len(a.f.Results)-1])
	}
	for _, result := range a.late {
		a.Store(a.placeOfResult(result), a.f.Results[result])
	}
	if a.f.Loops {
		return a.Load(a.f.Results[len(a.f.Results)-1])
	}
	return nowhere
}

// rescue moves a parameter out of the way of the results that replace it.
func (a *Allocator) rescue(v lane.Value) {
	if in := a.f.Code[v]; in.Op == lane.Param && int(in.A) < a.f.Carried {
		home := a.Reserve(1)
		a.Store(home, v)
		a.values[v].home = home
	}
}
