package pipeline

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestTheSpoolHoldsNoReadableText(t *testing.T) {
	const secret = "岩瀬花子さんの記録"
	s, err := newSpool(false)
	if err != nil {
		t.Fatal(err)
	}
	defer s.file.Discard()
	body := strings.Repeat(secret, longestTail/len(secret)+1) // Each is long enough to reach the file.
	for range 2 {
		if err := s.append([]byte(body), noEntry); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := io.ReadAll(io.NewSectionReader(s.file, 0, s.size))
	first, second := stored[entryHeader:s.size/2], stored[s.size/2+entryHeader:]
	if err != nil || bytes.Contains(stored, []byte("岩瀬")) || bytes.Equal(first, second) {
		t.Errorf("the file holds %.99q, %v", stored, err)
	}
	if e, err := s.at(s.size / 2); err != nil || string(e.body) != body {
		t.Errorf("read back %.99q, %v", e.body, err)
	}
}
