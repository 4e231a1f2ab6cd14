package format

import (
	"errors"
	"io"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// A RecordError is a message or resource that cannot be read, while the rest of its file can.
type RecordError = layout.RecordError

// A Skipper is a Reader that passes over the records that cannot be read. A file
// that has no others fails as a whole.
type Skipper struct {
	Reader
	// Bad lists those passed over so far.
	Bad []*RecordError

	anyGood bool
}

// Next returns the next record that can be read, or io.EOF after the last.
func (s *Skipper) Next() (record.Record, error) {
	for {
		rec, err := s.Reader.Next()
		if bad, ok := errors.AsType[*RecordError](err); ok {
			s.Bad = append(s.Bad, bad)
			continue
		}
		if errors.Is(err, io.EOF) && !s.anyGood && len(s.Bad) > 0 {
			first := s.Bad[0]
			if first.Page {
				return rec, fault.Errorf("no-readable-page", "no page can be read: page %d: %v", first.Line, first.Cause)
			}
			if first.File != "" { // Its path holds a patient's ID.
				return rec, fault.Errorf("no-readable-file", "no record can be read: file %d: %v", first.Line, first.Cause)
			}
			return rec, fault.Errorf("no-readable-record", "no record can be read: line %d: %v", first.Line, first.Cause)
		}
		s.anyGood = s.anyGood || err == nil && !rec.Heading
		return rec, err
	}
}
