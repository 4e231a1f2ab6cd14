package pdf

import (
	"context"
	"io"
	"math"
	"reflect"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// pool compiles pdfium, which takes seconds, when the first PDF is read.
var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	const wasmPage, filesAtOnce = 64 << 10, 2
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), 4),
		MaxTotal: filesAtOnce,
		FSConfig: wazero.NewFSConfig().WithFSMount(standInFonts(), "/"), // Left nil, it would mount the whole disk.
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory / wasmPage).
			WithCloseOnContextDone(true),
	})
})

// A library is an instance of pdfium that serves one file. It calls the C
// functions themselves: go-pdfium's wrappers allocate for each result, and give
// an object a new handle each time, so that a character cannot be matched to it.
type library struct {
	instance  pdfium.Pdfium
	module    reflect.Value
	memory    api.Memory
	functions map[string]api.Function
	stack     [12]uint64
	// out is where functions put their results.
	out uint64
	// ctx interrupts a call.
	ctx context.Context
	// err is the first failure. After it, every call returns 0.
	err error
}

func newLibrary() (*library, error) {
	instances, err := pool()
	if err != nil {
		return nil, err
	}
	instance, err := instances.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, err
	}
	// The module's field and methods are exported, but their types cannot be named.
	module := reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Module")
	l := &library{instance: instance, module: module, functions: map[string]api.Function{}, ctx: context.Background()}
	l.memory, _ = reflect.TypeAssert[api.Memory](module.MethodByName("Memory").Call(nil)[0])
	l.out = l.call("malloc", 64)
	return l, nil
}

// close frees the instance with all that it holds.
func (l *library) close() { _ = l.instance.Kill() } // It fails only if closed already.

func (l *library) call(name string, args ...uint64) uint64 {
	if l.err != nil {
		return 0
	}
	function := l.functions[name]
	if function == nil {
		found := l.module.MethodByName("ExportedFunction").Call([]reflect.Value{reflect.ValueOf(name)})
		function, _ = reflect.TypeAssert[api.Function](found[0])
		l.functions[name] = function
	}
	copy(l.stack[:], args)
	if l.err = function.CallWithStack(l.ctx, l.stack[:]); l.err != nil {
		return 0
	}
	return l.stack[0]
}

// handle calls a function that returns a pointer.
func (l *library) handle(name string, args ...uint64) uint64 {
	return uint64(api.DecodeU32(l.call(name, args...)))
}

func (l *library) number(name string, args ...uint64) int {
	return int(api.DecodeI32(l.call(name, args...)))
}

// count calls a function that returns a count, or -1.
func (l *library) count(name string, args ...uint64) uint64 {
	return uint64(max(l.number(name, args...), 0))
}

func (l *library) succeeds(name string, args ...uint64) bool { return l.number(name, args...) > 0 }

// slot is the address of the i-th result of four bytes.
func (l *library) slot(i uint64) uint64 { return l.out + 4*i }

func (l *library) integer(slot uint64) uint32 {
	n, _ := l.memory.ReadUint32Le(uint32(l.slot(slot)))
	return n
}

func (l *library) float(slot uint64) float64 {
	return finite(float64(math.Float32frombits(l.integer(slot))))
}

// double reads a result that takes two slots.
func (l *library) double(slot uint64) float64 {
	n, _ := l.memory.ReadFloat64Le(uint32(l.slot(slot)))
	return finite(n)
}

func (l *library) matrix() matrix {
	return matrix{l.float(0), l.float(1), l.float(2), l.float(3), l.float(4), l.float(5)}
}

// box reads two opposite corners.
func (l *library) box() box {
	return boxOf(point{l.float(0), l.float(1)}, point{l.float(2), l.float(3)})
}

func finite(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return max(-1e9, min(n, 1e9))
}
