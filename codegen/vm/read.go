package vm

// Read returns a register. Generated code uses it for the call of a lazy argument:
// as a call it can be a statement, and it happens before the next call reuses the register.
func Read[T any](registers []T, register uint32) T { return registers[register] }
