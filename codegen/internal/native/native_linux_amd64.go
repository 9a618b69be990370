package native

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// Map returns room for the given bytes of code, or says why code cannot run here.
// Linux perf looks up names only for anonymous memory, which not every sandbox can map twice.
func Map(size int, anonymous bool) (*Memory, error) {
	if !cpu.X86.HasAVX2 {
		return nil, errors.New("the CPU has no AVX2, or GODEBUG turns it off")
	}
	mapTwice := mapFile
	if anonymous {
		mapTwice = mapAnonymous
	}
	m, err := mapTwice(size)
	if err != nil {
		return nil, fmt.Errorf("the system refuses executable memory: %w", err)
	}
	return m, nil
}

func mapFile(size int) (*Memory, error) {
	file, err := unix.MemfdCreate("pounce-code", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	m := new(Memory)
	if err = unix.Ftruncate(file, int64(size)); err == nil {
		m.writable, err = mapShared(file, size, unix.PROT_READ|unix.PROT_WRITE)
	}
	if err == nil {
		m.executable, err = mapShared(file, size, unix.PROT_READ|unix.PROT_EXEC)
	}
	if err = errors.Join(err, unix.Close(file)); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func mapAnonymous(size int) (*Memory, error) {
	writable, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, err
	}
	m := &Memory{writable: unsafe.Slice((*byte)(writable), size)}
	second, err := unix.MremapPtr(writable, 0, nil, uintptr(size), unix.MREMAP_MAYMOVE)
	if err == nil {
		m.executable = unsafe.Slice((*byte)(second), size)
		err = unix.Mprotect(m.executable, unix.PROT_READ|unix.PROT_EXEC)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func mapShared(file, size, protection int) ([]byte, error) {
	start, err := unix.MmapPtr(file, 0, nil, uintptr(size), protection, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(start), size), nil
}

// Close gives the memory back. Its entries must not be run again.
func (m *Memory) Close() error {
	var err error
	for _, mapping := range [][]byte{m.writable, m.executable} {
		if mapping != nil {
			err = errors.Join(err, unix.MunmapPtr(unsafe.Pointer(&mapping[0]), uintptr(len(mapping))))
		}
	}
	*m = Memory{}
	return err
}

//go:noescape
func enter(entry Entry, frame, pool, results *uint32)
