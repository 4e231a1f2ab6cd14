package pipeline

import (
	"bytes"
	"io"
	"testing"
)

func TestTheSpoolHoldsNoReadableText(t *testing.T) {
	const secret = "岩瀬花子さんの記録"
	s, err := newSpool()
	if err != nil {
		t.Fatal(err)
	}
	defer s.file.Discard()
	for range 2 {
		if err := s.append([]byte(secret), noEntry); err != nil || s.flush() != nil {
			t.Fatal(err)
		}
	}
	stored, err := io.ReadAll(io.NewSectionReader(s.file, 0, s.size))
	first, second := stored[entryHeader:s.size/2], stored[s.size/2+entryHeader:]
	if err != nil || bytes.Contains(stored, []byte("岩瀬")) || bytes.Equal(first, second) {
		t.Errorf("the file holds %q, %v", stored, err)
	}
	if e, err := s.at(s.size / 2); err != nil || string(e.body) != secret {
		t.Errorf("read back %q, %v", e.body, err)
	}
}
