package source

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/spelling"
)

const prefix = "//pounce:"

var (
	entryVerbs = []string{"step", "fitness", "tally", "kernel", "function"}
	verbs      = append([]string{"primitive", "terminals", "constant", "library", "export"}, entryVerbs...)
)

// A directive is a //pounce: comment and the declaration below it, if any.
type directive struct {
	pos        token.Pos
	verb, name string
	decl       ast.Decl
}

func (d *Domain) directives() []directive {
	var found []directive
	// Instances come last, wherever the name of their file sorts.
	isGenerated := func(file *ast.File) bool { return d.IsGenerated(file.Pos()) }
	files := slices.Clone(d.Package.Syntax)
	if i := slices.IndexFunc(files, isGenerated); i >= 0 {
		files = append(slices.Delete(files, i, i+1), d.Package.Syntax[i])
	}
	for _, file := range files {
		documents := map[*ast.CommentGroup]ast.Decl{}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				documents[decl.Doc] = decl
			case *ast.GenDecl:
				documents[decl.Doc] = decl
			}
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if text, ok := strings.CutPrefix(comment.Text, prefix); ok {
					verb, name, _ := strings.Cut(strings.TrimSpace(text), " ")
					found = append(found, directive{comment.Pos(), verb, strings.TrimSpace(name), documents[group]})
				}
			}
		}
	}
	return found
}

func (d *Domain) read() error {
	directives := d.directives()
	// The entry says what the agent's type is, which the primitives need.
	for _, wantEntry := range []bool{true, false} {
		for _, dir := range directives {
			if slices.Contains(entryVerbs, dir.verb) != wantEntry {
				continue
			}
			err := d.obey(dir)
			if err == nil && d.IsTable() && !wantEntry {
				err = d.addPrimitiveKernels()
			}
			if err != nil {
				return d.failure(dir, err)
			}
		}
		if d.Entry.Func == nil {
			return fmt.Errorf("package %s has no method marked %sstep, %[2]sfitness or %[2]stally, and no %[2]sfunction", d.Package.Name, prefix)
		}
	}
	if len(d.Types) > math.MaxUint8 {
		return fmt.Errorf("package %s uses %d types, and the limit is %d", d.Package.Name, len(d.Types), math.MaxUint8)
	}
	return nil
}

func (d *Domain) failure(dir directive, err error) error {
	return fmt.Errorf("%s: %s%s: %w", d.Position(dir.pos), prefix, dir.verb, err)
}

func (d *Domain) funcOf(decl *ast.FuncDecl) Func {
	return Func{d.Package.TypesInfo.Defs[decl.Name].(*types.Func), decl}
}

func (d *Domain) obey(dir directive) error {
	if !slices.Contains(verbs, dir.verb) {
		return spelling.Unknown("directive", dir.verb, verbs)
	}
	switch {
	case d.Entry.Func != nil && d.ForFormulas != (dir.verb == "function"):
		return errors.New("functions for pounce fit need a package of their own, with no other directive")
	case dir.verb == "terminals":
		return d.addTerminals(dir.decl)
	case dir.verb == "library" && d.instantiated:
		return nil
	case dir.verb == "library":
		return d.addLibrary(dir)
	}
	decl, ok := dir.decl.(*ast.FuncDecl)
	if !ok || decl.Body == nil {
		return errors.New("it must stand directly above a function")
	}
	f := d.funcOf(decl)
	switch signature := f.Signature(); {
	case dir.verb == "export" && !f.Exported():
		return fmt.Errorf("%s must begin with a capital letter to be of use in an exported package", f.Name())
	case dir.verb == "export":
		d.Exported = append(d.Exported, f)
		return nil
	case signature.RecvTypeParams() != nil || signature.Variadic():
		return fmt.Errorf("%s cannot be variadic or belong to a generic type; mark a plain function that calls it", f.Name())
	case signature.Recv() != nil && signature.TypeParams() != nil:
		return fmt.Errorf("%s cannot be a generic method; mark a plain function or method that calls it", f.Name())
	case dir.verb == "function":
		return d.addFormulaFunction(f, dir.name)
	case dir.verb == "tally" || dir.verb == "kernel":
		return d.addKernel(f, dir.verb == "tally")
	case signature.Results().Len() != 1:
		return fmt.Errorf("%s must return exactly one value", f.Name())
	case dir.verb == "step" || dir.verb == "fitness":
		return d.setEntry(f, dir.verb == "fitness")
	case signature.Recv() != nil:
		return fmt.Errorf("%s must be a function, not a method", f.Name())
	case signature.TypeParams() != nil && d.instantiated:
		d.Generic = append(d.Generic, decl)
		return nil
	case signature.TypeParams() != nil:
		return d.addTemplate(f, dir)
	}
	p := Primitive{Name: cmp.Or(dir.name, f.Name()), Func: f, Result: d.typeOf(resultOf(f.Signature()))}
	if dir.verb == "constant" {
		return d.addConstant(p)
	}
	return d.addFunction(p)
}

func (d *Domain) add(p Primitive) error {
	switch {
	case strings.ContainsFunc(p.Name, bytecode.IsNameless):
		return fmt.Errorf("the name %q cannot hold a space, an unprintable character or any of %s", p.Name, `()|"#`)
	case slices.ContainsFunc(d.Primitives, func(other Primitive) bool { return other.Name == p.Name }):
		return fmt.Errorf("another primitive is named %q; rename or remove one", p.Name)
	}
	d.Primitives = append(d.Primitives, p)
	return nil
}

func resultOf(s *types.Signature) types.Type { return s.Results().At(0).Type() }

func (d *Domain) typeOf(t types.Type) bytecode.Type {
	i := slices.IndexFunc(d.Types, func(known types.Type) bool { return types.Identical(known, t) })
	if i < 0 {
		i, d.Types = len(d.Types), append(d.Types, t)
	}
	return bytecode.Type(i)
}

func (d *Domain) setEntry(f Func, isFitness bool) error {
	if d.Entry.Func != nil {
		return fmt.Errorf("%s is marked already; a package has one world", d.Entry.Name())
	}
	returns := types.Typ[types.Bool]
	if isFitness {
		returns = types.Typ[types.Float64]
	}
	wrongShape := fmt.Errorf("%s must look like: func (w *World) %[1]s(run func(agent int, a *Agent) Result) %s", f.Name(), returns)
	s := f.Signature()
	if s.Recv() == nil || s.Params().Len() != 1 || !types.Identical(resultOf(s), returns) {
		return wrongShape
	}
	run, ok := s.Params().At(0).Type().Underlying().(*types.Signature)
	if !ok || run.Params().Len() != 2 || run.Results().Len() != 1 || !types.Identical(run.Params().At(0).Type(), types.Typ[types.Int]) {
		return wrongShape
	}
	world, isPointer := s.Recv().Type().(*types.Pointer)
	agent, agentIsPointer := run.Params().At(1).Type().(*types.Pointer)
	if !isPointer || !agentIsPointer {
		return wrongShape
	}
	d.Entry, d.HasFitness, d.World, d.Agent, d.Result = f, isFitness, world.Elem(), agent.Elem(), d.typeOf(resultOf(run))
	return nil
}

func (d *Domain) addTerminals(decl ast.Decl) error {
	block, ok := decl.(*ast.GenDecl)
	if !ok || block.Tok != token.CONST {
		return errors.New("it must stand directly above a const declaration")
	}
	for _, spec := range block.Specs {
		for _, name := range spec.(*ast.ValueSpec).Names {
			if c, ok := d.Package.TypesInfo.Defs[name].(*types.Const); ok && name.Name != "_" {
				if err := d.add(Primitive{Name: c.Name(), Const: c, Result: d.typeOf(types.Default(c.Type()))}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

var operandOf = map[types.BasicKind]bytecode.Operand{
	types.Int32: bytecode.Int32, types.Int: bytecode.Int64, types.Int64: bytecode.Int64,
	types.Float32: bytecode.Float32, types.Float64: bytecode.Float64,
}

func (d *Domain) addConstant(p Primitive) error {
	if basic, ok := d.Types[p.Result].Underlying().(*types.Basic); ok {
		p.Operand = operandOf[basic.Kind()]
	}
	params := p.Func.Signature().Params()
	if p.Operand == bytecode.NoOperand || params.Len() != 1 || d.TypeName(params.At(0).Type()) != "*random.Stream" {
		return fmt.Errorf("%s must take a *random.Stream and return an int, int32, int64, float32 or float64", p.Func.Name())
	}
	return d.add(p)
}

func (d *Domain) addFunction(p Primitive) error {
	for i, param := range slices.Collect(p.Func.Signature().Params().Variables()) {
		switch thunk, isFunc := param.Type().Underlying().(*types.Signature); {
		case d.Agent != nil && types.Identical(param.Type(), types.NewPointer(d.Agent)):
			if i > 0 {
				return fmt.Errorf("%s must take its *%s first", p.Func.Name(), d.TypeName(d.Agent))
			}
			p.TakesAgent = true
		case !isFunc:
			p.Args = append(p.Args, Arg{Type: d.typeOf(param.Type())})
		case thunk.Params().Len() == 0 && thunk.Results().Len() == 1:
			p.Args = append(p.Args, Arg{Type: d.typeOf(resultOf(thunk)), Lazy: true})
		default:
			return fmt.Errorf("the lazy argument %s must take nothing and return one value", param.Name())
		}
	}
	return d.add(p)
}
