package engine

import (
	"context"
	"fmt"
	"reflect"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/foundry"
)

// rowPlugins compute the outputs of a table's programs under [Plugin]. The VM still tallies them.
type rowPlugins[V vm.Word] struct {
	*foundry.Foundry
	rows    vm.Rows[V]
	outputs [sheetsAtOnce][]V
	key     []byte
}

func newRowPlugins[V vm.Word](table *vm.Table[V], setup Setup) (*rowPlugins[V], error) {
	if setup.foundry == nil {
		return nil, errNoCompiler
	}
	source, err := sourceOf(table)
	if err != nil {
		return nil, fmt.Errorf("plugins cannot serve: %w", err)
	}
	setup.foundry.Join(vm.Job{Source: source, World: reflect.TypeFor[vm.Rows[V]](), Grammar: setup.Grammar, Team: []int{0}})
	return &rowPlugins[V]{Foundry: setup.foundry}, nil
}

func asBred(program bytecode.Program) bytecode.Program { return program }

// wantsPreview implements previewer. An improver would change the programs after it.
func (a *auditor[S, V]) wantsPreview(int, int) bool { return a.plugins != nil && a.improver == nil }

// preview implements previewer.
func (a *auditor[S, V]) preview(ctx context.Context, programs []bytecode.Program, _ int) error {
	return a.plugins.Require(ctx, programs, asBred)
}

// runPlugins gives each sheet its program's outputs, if plugins are forced.
func (a *auditor[S, V]) runPlugins(ctx context.Context, sheets []sheet[V], programs []bytecode.Program) error {
	p := a.plugins
	if p == nil {
		return nil
	}
	if err := p.Require(ctx, programs, asBred); err != nil {
		return err
	}
	for i, program := range programs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if sheets[i].failed {
			continue
		}
		// The VM gives up a program whose ADFs make it too long, and so must a plugin.
		if _, ok := a.planner.Plan(&a.scratch, program); !ok {
			continue
		}
		if len(p.outputs[i]) != a.rows {
			p.outputs[i] = block.NewColumn[V](a.rows)
		}
		p.key, p.rows = program.AppendKey(p.key[:0]), vm.Rows[V]{Inputs: a.table.Inputs(), Outputs: p.outputs[i]}
		p.Find(p.key).Play(reflect.ValueOf(&p.rows), 1)
		sheets[i].compiled = p.outputs[i]
	}
	return nil
}
