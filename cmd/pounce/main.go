// Command pounce evolves programs. See docs/cli.md.
package main

import (
	"github.com/pounce-gp/pounce/cmd/cli"
	"github.com/pounce-gp/pounce/domains"
)

func main() { cli.Main(domains.Experiments()...) }
