package mapping

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"nanashi/internal/format/output"
)

// A Mapping is kept in a file, or in memory. The zero value is an empty one in memory.
// Runs that share one take turns.
type Mapping struct {
	mutex   sync.Mutex
	path    string
	content []byte
}

// InFile returns the mapping at a path, which the first run makes.
func InFile(path string) *Mapping { return &Mapping{path: path} }

// InMemory returns a mapping that goes on from the content of a file, if there is any.
func InMemory(content []byte) *Mapping { return &Mapping{content: content} }

// Path is empty for a mapping in memory.
func (m *Mapping) Path() string { return m.path }

// Bytes returns the content of a mapping in memory, as its file would have it.
func (m *Mapping) Bytes() []byte {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clip(m.content)
}

// Read calls use with a reader of what the last run has left.
func (m *Mapping) Read(use func(*Reader) error) error {
	var from io.Reader = bytes.NewReader(m.Bytes())
	if m.path != "" {
		file, err := os.Open(m.path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // Only read.
		from = file
	}
	r, err := NewReader(from)
	if err != nil {
		return err
	}
	return use(r)
}

// A Run continues a mapping. Nobody else does until End.
type Run struct {
	// Earlier reads what earlier runs have left. It is nil for a new mapping.
	Earlier *Reader
	*Writer

	mapping *Mapping
	lock    *flock.Flock
	old     *os.File
	// file or memory takes the new content.
	file   *output.File
	memory *bytes.Buffer
}

// Begin refuses a file that another run is using. The caller must call End, also after an error.
func (m *Mapping) Begin() (r *Run, err error) {
	m.mutex.Lock()
	r = &Run{mapping: m}
	if m.path == "" {
		if len(m.content) > 0 {
			r.Earlier, err = NewReader(bytes.NewReader(m.content))
		}
		return r, err
	}
	if resolved, err := filepath.EvalSymlinks(m.path); err == nil {
		m.path = resolved // Its new version must take the place of the file, and not of the link.
	}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o700); err != nil {
		return r, err
	}
	// The lock stays, since removing it would let two runs lock different files.
	r.lock = flock.New(filepath.Join(filepath.Dir(m.path), "."+filepath.Base(m.path)+".lock"), flock.SetPermissions(0o600))
	if locked, err := r.lock.TryLock(); !locked {
		return r, cmp.Or(err, errors.New("another run is using the mapping: wait for it to end"))
	}
	if r.old, err = os.Open(m.path); errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	if info, err := r.old.Stat(); err != nil || info.Size() == 0 {
		return r, err
	}
	r.Earlier, err = NewReader(r.old)
	return r, err
}

// Start readies the Writer, with the settings of a mapping that has no rows yet.
func (r *Run) Start(s Settings) (err error) {
	var to io.Writer
	var old io.Reader
	if m := r.mapping; m.path == "" {
		r.memory = new(bytes.Buffer)
		to, old = r.memory, bytes.NewReader(m.content)
	} else if r.file, err = output.Create(m.path, true); err != nil {
		return err
	} else if to = r.file; r.old != nil {
		old = io.NewSectionReader(r.old, 0, math.MaxInt64)
	}
	if r.Earlier == nil || r.Earlier.Empty {
		r.Writer = NewWriter(to, s)
		return nil
	}
	copied := &lastByte{Writer: to}
	if _, err = io.CopyBuffer(copied, old, make([]byte, 1<<20)); err == nil && copied.last != '\n' {
		_, err = io.WriteString(to, "\r\n")
	}
	r.Writer = continueWriter(to)
	return err
}

// lastByte tells whether an editor has left the last line without its end.
type lastByte struct {
	io.Writer
	last byte
}

func (w *lastByte) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.last = p[len(p)-1]
	}
	return w.Writer.Write(p)
}

// Save puts the new version in the place of the old, once.
func (r *Run) Save() error {
	w := r.Writer
	if r.Writer = nil; w == nil {
		return nil
	}
	if err := w.Flush(); err != nil {
		return err
	}
	if r.file == nil {
		r.mapping.content = r.memory.Bytes()
		return nil
	}
	if r.old != nil {
		_ = r.old.Close() // Windows replaces no file that is open.
	}
	if err := r.file.Sync(); err != nil {
		return err
	}
	return r.file.Commit()
}

// End drops what was not saved.
func (r *Run) End() {
	if r.file != nil {
		r.file.Discard()
	}
	if r.old != nil {
		_ = r.old.Close()
	}
	if r.lock != nil {
		_ = r.lock.Unlock()
	}
	r.mapping.mutex.Unlock()
}
