package output

import (
	"bytes"
	"io"
	"testing"
)

func TestSealedKeepsNoPlainText(t *testing.T) {
	s, err := NewSealed()
	if err != nil {
		t.Fatal(err)
	}
	defer s.Discard()
	line := []byte("真壁さんが来院。\n")
	for range 1000 {
		if _, err := s.Write(line); err != nil {
			t.Fatal(err)
		}
	}
	if read, err := io.ReadAll(s.Reader()); err != nil || !bytes.Equal(read, bytes.Repeat(line, 1000)) {
		t.Errorf("read %d other bytes: %v", len(read), err)
	}
	stored, err := io.ReadAll(io.NewSectionReader(s.scratch, 0, 1<<20))
	if err != nil || int64(len(stored)) != s.Size() || bytes.Contains(stored, []byte("真壁")) {
		t.Errorf("the file's %d bytes hold the text, or are not all of it: %v", len(stored), err)
	}
}
