package source

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
)

// mostInputs bounds the variants of a kernel: the jit has one for each choice of scalar inputs.
const mostInputs = 8

// A Kernel is a method marked //pounce:tally or //pounce:kernel, or a primitive of a table.
type Kernel struct {
	Primitive
	// Sums is the type that the first parameter, or the tally's receiver, points to.
	// SumParts has the selector or index of each word in it.
	Sums            types.Type
	SumParts        []string
	Inputs, Results int
	IsTally         bool
}

// IsTable reports whether the package works on rows. World is then the type
// that has the marked methods, and the only one of Types is the word of a column.
func (d *Domain) IsTable() bool { return len(d.Kernels) > 0 }

func (d *Domain) addKernel(f Func, isTally bool) error {
	s := f.Signature()
	if s.Recv() == nil || s.Params().Len() == 0 {
		return fmt.Errorf("%s must be a method that takes the words of a row", f.Name())
	}
	owner, params := s.Recv().Type(), slices.Collect(s.Params().Variables())
	k := Kernel{Name: f.Name(), Func: f, Results: s.Results().Len(), IsTally: isTally}
	if pointer, ok := owner.(*types.Pointer); ok && isTally {
		owner, k.Sums = pointer.Elem(), pointer.Elem()
	} else if pointer, ok := params[0].Type().(*types.Pointer); ok {
		k.Sums, params = pointer.Elem(), params[1:]
	}
	k.Inputs = len(params)
	switch fields, isStruct := owner.Underlying().(*types.Struct); {
	case d.Entry.Func != nil && (isTally || !d.IsTable() || d.Kernels[0].IsTally || !types.Identical(owner, d.World)):
		return fmt.Errorf("%s is marked already; a package has one world, one tally, or the kernels of one type", d.Entry.Name())
	case isTally && (!types.Identical(k.Sums, owner) || k.Inputs != 3 || k.Results != 0):
		return fmt.Errorf("%s must look like: func (s *Sums) %[1]s(output, target, first float32)", f.Name())
	case !isTally && (!isStruct || fields.NumFields() > 0):
		return fmt.Errorf("the receiver of %s must be an empty struct", f.Name())
	case k.Inputs == 0:
		return fmt.Errorf("%s needs an input", f.Name())
	}
	d.Entry, d.World = f, owner
	for _, v := range slices.AppendSeq(params, s.Results().Variables()) {
		d.typeOf(v.Type())
	}
	if k.Sums != nil {
		k.SumParts = d.partsOf(k.Sums, "")
	}
	d.Kernels = append(d.Kernels, k)
	return d.checkKernel(k)
}

var formulaName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// addFormulaFunction obeys "//pounce:function [NAME]".
func (d *Domain) addFormulaFunction(f Func, name string) error {
	s, isNarrow := f.Signature(), func(v *types.Var) bool { return !types.Identical(v.Type(), types.Typ[types.Float64]) }
	params := slices.Collect(s.Params().Variables())
	name = cmp.Or(name, strings.ToLower(f.Name()))
	switch {
	case s.Recv() != nil || s.TypeParams() != nil || len(params) < 1 || len(params) > 2 || s.Results().Len() != 1 ||
		slices.ContainsFunc(params, isNarrow) || isNarrow(s.Results().At(0)):
		return fmt.Errorf("%s must look like func %[1]s(x float64) float64, or func %[1]s(x, y float64) float64", f.Name())
	case !formulaName.MatchString(name):
		return fmt.Errorf("the name %q must be a letter from a to z, and then such letters, digits or _; give one after the directive", name)
	case slices.ContainsFunc(d.Primitives, func(other Primitive) bool { return other.Name == name }):
		return fmt.Errorf("another function is named %q; rename or remove one", name)
	}
	p := Primitive{Name: name, Func: f, Args: make([]Arg, len(params)), Result: d.typeOf(types.Typ[types.Float32])}
	d.Entry, d.ForFormulas = cmp.Or(d.Entry, f), true
	d.Primitives, d.Kernels = append(d.Primitives, p), append(d.Kernels, Kernel{Primitive: p, Inputs: len(params), Results: 1})
	return nil
}

func (d *Domain) partsOf(t types.Type, path string) (parts []string) {
	switch whole := t.Underlying().(type) {
	case *types.Struct:
		for field := range whole.Fields() {
			parts = append(parts, d.partsOf(field.Type(), path+"."+field.Name())...)
		}
	case *types.Array:
		for i := range whole.Len() {
			parts = append(parts, d.partsOf(whole.Elem(), fmt.Sprintf("%s[%d]", path, i))...)
		}
	default:
		d.typeOf(t)
		parts = []string{path}
	}
	return parts
}

func (d *Domain) checkKernel(k Kernel) error {
	word, _ := d.Types[0].Underlying().(*types.Basic)
	switch {
	case word == nil || !slices.Contains([]types.BasicKind{types.Float32, types.Int32, types.Uint32}, word.Kind()):
		return fmt.Errorf("a table holds float32, int32 or uint32, not %s", d.TypeName(d.Types[0]))
	case len(d.Types) > 1:
		return fmt.Errorf("%s uses %s, but every value of a table has one type, here %s", k.Name, d.TypeName(d.Types[1]), d.TypeName(d.Types[0]))
	case k.Inputs > mostInputs:
		return fmt.Errorf("%s has %d inputs, and the limit is %d", k.Name, k.Inputs, mostInputs)
	case k.Sums != nil && len(k.SumParts) == 0:
		return fmt.Errorf("the sums of %s are empty", k.Name)
	case slices.ContainsFunc(k.Args, func(arg Arg) bool { return arg.Lazy }):
		return fmt.Errorf("%s has a lazy argument; a table computes every argument, so pass its value", k.Name)
	}
	return nil
}

// addPrimitiveKernels gives a kernel to each new primitive of a table, ahead of the tally.
func (d *Domain) addPrimitiveKernels() error {
	if len(d.Primitives) > 0 && !d.Kernels[len(d.Kernels)-1].IsTally {
		return errors.New("primitives need a method marked " + prefix + "tally; kernels go in a package of their own")
	}
	for i := len(d.Kernels) - 1; i < len(d.Primitives); i++ {
		k := Kernel{Primitive: d.Primitives[i], Inputs: len(d.Primitives[i].Args)}
		if k.Operand == bytecode.NoOperand {
			k.Results = 1
		}
		if err := d.checkKernel(k); err != nil {
			return err
		}
		d.Kernels = slices.Insert(d.Kernels, i, k)
	}
	return nil
}
