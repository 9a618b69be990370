package native

import (
	"errors"
	"fmt"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// Map returns room for the given bytes of code, or says why code cannot run here.
func Map(size int) (*Memory, error) {
	if !cpu.X86.HasAVX2 {
		return nil, errors.New("the CPU has no AVX2, or GODEBUG turns it off")
	}
	m, err := mapTwice(size)
	if err != nil {
		return nil, fmt.Errorf("the system refuses executable memory: %w", err)
	}
	return m, nil
}

func mapTwice(size int) (*Memory, error) {
	file, err := unix.MemfdCreate("pounce-code", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	m := new(Memory)
	if err = unix.Ftruncate(file, int64(size)); err == nil {
		m.writable, err = unix.Mmap(file, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err == nil {
		m.executable, err = unix.Mmap(file, 0, size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED)
	}
	if err = errors.Join(err, unix.Close(file)); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Close gives the memory back. Its entries must not be run again.
func (m *Memory) Close() error {
	var err error
	for _, mapping := range [][]byte{m.writable, m.executable} {
		if mapping != nil {
			err = errors.Join(err, unix.Munmap(mapping))
		}
	}
	*m = Memory{}
	return err
}

//go:noescape
func enter(entry Entry, frame, pool, results *lane.Vector)
