// Package pounce holds the module's own source, so that an installed pounce can
// build a user's domain with no checkout. To evolve programs, see package engine.
package pounce

import "embed"

// Source is the module's files. It lacks those whose names start with . or _,
// and includes tests, which patterns cannot leave out.
//
//go:embed go.mod go.sum LICENSE source.go bytecode codegen engine domains bench cmd
var Source embed.FS
