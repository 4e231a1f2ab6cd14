package nanashi_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"nanashi"
)

func TestConcurrentCallsShareAnEngineAndAMapping(t *testing.T) {
	engine, err := nanashi.New(nanashi.Options{Fast: true, Identifiers: []nanashi.Term{{Term: "Quenévec"}}})
	if err != nil {
		t.Fatal(err)
	}
	engine = engine.WithMapping(nanashi.NewMapping(nil))
	var calls sync.WaitGroup
	var tags sync.Map
	for i := range 8 {
		calls.Go(func() {
			result, err := engine.Anonymize(t.Context(), fmt.Sprintf("Quenévec wrote to user%d@example.org", i))
			name, mail, _ := strings.Cut(result.Text, " wrote to ")
			if _, taken := tags.LoadOrStore(mail, true); err != nil || name != "[NAME1]" || taken {
				t.Errorf("got %q, %v", result.Text, err)
			}
		})
	}
	calls.Wait()
}

func TestAnEngineRefuses(t *testing.T) {
	for name, options := range map[string]nanashi.Options{
		"a drug among the identifiers": {Identifiers: []nanashi.Term{{Term: "a", Label: nanashi.Drug}}},
		"a name among the protected":   {Protected: []nanashi.Term{{Term: "a", Label: nanashi.Name}}},
		"a term in Shift_JIS":          {Identifiers: []nanashi.Term{{Term: "\x8e\x52"}}},
		"an unknown scope":             {Scope: "ward"},
	} {
		if _, err := nanashi.New(options); err == nil {
			t.Errorf("%s is taken", name)
		}
	}
	engine, _ := nanashi.New(nanashi.Options{Fast: true})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Anonymize(ended, "Dr. Lee"); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context ended: %v", err)
	}
	_, err := engine.AnonymizeFiles(t.Context(), nanashi.Input{Paths: []string{"no such file.txt"}}, nanashi.Output{Path: t.TempDir()})
	if left, ok := errors.AsType[nanashi.LeftOut](err); !ok || len(left) != 1 {
		t.Errorf("a missing file: %v", err)
	}
}
