package source

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
)

// A template is a generic primitive, or one of the library. Its instances are
// plain functions of the generated file, so no back end need know of either.
type template struct {
	Func
	home  *Domain   // the package that declares it
	own   directive // above it
	cause directive // in the domain
	// only has the names of the types to offer it at; none means all.
	only []string
}

const (
	mostTypeParams = 2
	mostInstances  = 256
)

func (d *Domain) addTemplate(f Func, dir directive) error {
	if f.Signature().TypeParams().Len() > mostTypeParams {
		return fmt.Errorf("%s can have at most %d type parameters", f.Name(), mostTypeParams)
	}
	d.templates = append(d.templates, template{Func: f, home: d, own: dir, cause: dir})
	return nil
}

// An instantiator writes the instances as a file of the domain's package.
type instantiator struct {
	*Domain
	inUse     []types.Type
	imports   []string
	text      strings.Builder
	instances int
}

// instantiate returns the file that holds the instances of the domain's templates.
func (d *Domain) instantiate() ([]byte, error) {
	in := &instantiator{Domain: d, inUse: slices.Clone(d.Types)}
	isBool := func(t types.Type) bool { return types.Identical(t, types.Typ[types.Bool]) }
	if !slices.ContainsFunc(in.inUse, isBool) && slices.ContainsFunc(d.templates, func(t template) bool { return isBool(resultOf(t.Signature())) }) {
		in.inUse = append(in.inUse, types.Typ[types.Bool])
	}
	for _, t := range d.templates {
		if err := in.template(t); err != nil {
			return nil, d.failure(t.cause, err)
		}
	}
	file := fmt.Appendf(nil, "package %s\n", d.Package.Name)
	for i, path := range in.imports {
		file = fmt.Appendf(file, "import pounceImport%d %q\n", i, path)
	}
	return append(file, in.text.String()...), nil
}

func (in *instantiator) template(t template) error {
	choices, err := in.choices(t)
	if err != nil {
		return err
	}
	for _, args := range choices {
		if in.instances++; in.instances > mostInstances {
			return fmt.Errorf("with %s there are more than %d primitives; narrow its constraint", t.Name(), mostInstances)
		}
		name := cmp.Or(t.own.name, t.Name())
		for i := 0; len(choices) > 1 && i < len(args); i++ {
			name += "." + strings.Join(strings.FieldsFunc(in.TypeName(args[i]), bytecode.IsNameless), "_")
		}
		// Whatever is said about the instance then names a line that the user wrote.
		at := in.Package.Fset.Position(t.cause.pos)
		fmt.Fprintf(&in.text, "\n//line %s:%d:1\n%s%s %s\nfunc pounce%s%d", filepath.Base(at.Filename), at.Line, prefix, t.own.verb, name, t.Name(), in.instances)
		if err := in.instance(t, args); err != nil {
			return err
		}
	}
	return nil
}

// choices returns each list of type arguments that a template is offered at.
func (in *instantiator) choices(t template) ([][]types.Type, error) {
	candidates := in.inUse
	if t.takesMemory() {
		if candidates = in.memoryTypes(); len(candidates) == 0 {
			return nil, errors.New("the group memory needs a field of the agent with a type such as library.Memory[int32]")
		}
	}
	var names []string
	for _, candidate := range candidates {
		names = append(names, in.TypeName(candidate))
	}
	for _, name := range t.only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s cannot be offered at %s; the types in use are %s", t.Name(), name, strings.Join(names, ", "))
		}
	}
	choices := [][]types.Type{nil}
	for range t.Signature().TypeParams().Len() {
		var longer [][]types.Type
		for _, args := range choices {
			for i, candidate := range candidates {
				if t.only == nil || slices.Contains(t.only, names[i]) {
					longer = append(longer, append(slices.Clip(args), candidate))
				}
			}
		}
		choices = longer
	}
	if choices = slices.DeleteFunc(choices, func(args []types.Type) bool { return t.at(args) == nil }); len(choices) == 0 {
		return nil, fmt.Errorf("%s fits none of the types that it is offered; those in use are %s", t.Name(), strings.Join(names, ", "))
	}
	return choices, nil
}

// at returns the signature at some type arguments, or nil if they do not meet the constraints.
func (t template) at(args []types.Type) *types.Signature {
	if len(args) == 0 {
		return t.Signature()
	}
	instance, _ := types.Instantiate(nil, t.Signature(), args, true)
	signature, _ := instance.(*types.Signature)
	return signature
}

// instance writes a function from its parameters on. One with a lazy argument
// is copied, so that back ends can inline it; any other is called.
func (in *instantiator) instance(t template, args []types.Type) error {
	signature := t.at(args)
	var params, passed, typeArgs []string
	for i, param := range slices.Collect(signature.Params().Variables()) {
		if _, isLazy := param.Type().Underlying().(*types.Signature); isLazy {
			return in.copy(t, args)
		}
		name := fmt.Sprint("pounceArg", i)
		if i == 0 && t.takesMemory() {
			params, passed = append(params, name+" *"+in.typeText(in.Agent)), append(passed, "&"+name+"."+in.memoryOf(args[0]).Name())
		} else {
			params, passed = append(params, name+" "+in.typeText(param.Type())), append(passed, name)
		}
	}
	callee := in.qualified(t.Func.Func)
	for _, arg := range args {
		typeArgs = append(typeArgs, in.typeText(arg))
	}
	if len(args) > 0 {
		callee += "[" + strings.Join(typeArgs, ", ") + "]"
	}
	fmt.Fprintf(&in.text, "(%s) %s { return %s(%s) }\n", strings.Join(params, ", "), in.typeText(resultOf(signature)), callee, strings.Join(passed, ", "))
	return nil
}

func (in *instantiator) copy(t template, args []types.Type) error {
	info := t.home.Package.TypesInfo
	text, err := t.home.Splice(t.Decl, t.Decl.Type.Params.Pos(), t.Decl.End(), func(n ast.Node) (string, bool) {
		name, _ := n.(*ast.Ident)
		if selector, ok := n.(*ast.SelectorExpr); ok {
			name = selector.Sel
		}
		object := info.Uses[name]
		if object == nil || object.Pkg() == nil {
			return "", false
		}
		for param := range t.Signature().TypeParams().TypeParams() {
			if param.Obj() == object {
				return in.operandText(args[param.Index()]), true
			}
		}
		if object.Parent() != object.Pkg().Scope() {
			return "", false
		}
		return in.qualified(object), true
	})
	in.text.WriteString(text + "\n")
	return err
}

func (in *instantiator) qualified(object types.Object) string {
	return strings.TrimPrefix(in.qualifier(object.Pkg())+"."+object.Name(), ".")
}

func (in *instantiator) qualifier(p *types.Package) string {
	if p == in.Package.Types {
		return ""
	}
	if !slices.Contains(in.imports, p.Path()) {
		in.imports = append(in.imports, p.Path())
	}
	return fmt.Sprint("pounceImport", slices.Index(in.imports, p.Path()))
}

func (in *instantiator) typeText(t types.Type) string { return types.TypeString(t, in.qualifier) }

// operandText is a type's text where a conversion may follow it.
func (in *instantiator) operandText(t types.Type) string {
	switch t.(type) {
	case *types.Pointer, *types.Chan, *types.Signature:
		return "(" + in.typeText(t) + ")"
	}
	return in.typeText(t)
}
