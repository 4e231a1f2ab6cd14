package release_test

import (
	"strings"
	"testing"

	"nanashi/internal/store"
)

// roommates has a patient whose name stands in another's note, record 1, and is known from a second import.
func roommates(t *testing.T) *fixture {
	f := newFixture(t, map[string]string{"a.csv": "患者ID,記録\nP2,同室の雪村静と口論した。\n"})
	f.read(map[string]string{"b.csv": "患者ID,氏名,記録\nP1,雪村 静,発熱なし。\n"}, "")
	f.examine()
	f.confirmUnmarked(1)
	return f
}

func (f *fixture) wantHidden(name string) {
	f.Helper()
	if written, _ := f.export(false); strings.Contains(written["a.csv"], name) || !strings.Contains(written["a.csv"], "と口論した。") {
		f.Errorf("got %q", written)
	}
}

func TestAMaskedNameStaysMaskedWhenItsSourceGoes(t *testing.T) {
	for name, remove := range map[string]func(*fixture){
		"erase": func(f *fixture) {
			must(f.Erase(f.Context(), f.actor, f.project, store.ErasureRequest{Subjects: []string{"P1"}}))
		},
		"undo": func(f *fixture) { must(f.UndoImport(f.Context(), f.actor, f.project, 2, false)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := roommates(t)
			f.ok(f.judge(store.Masked, "雪村静"))
			remove(f)
			f.wantHidden("雪村")
			// A manager can still take it back.
			f.ok(f.judge(store.Cleared, "雪村静"))
			if written, _ := f.export(false); !strings.Contains(written["a.csv"], "雪村静") {
				t.Errorf("got %q", written)
			}
		})
	}
}

func TestAnErasedPatientsNameStillBlocksARelease(t *testing.T) {
	f := roommates(t)
	must(f.Erase(f.Context(), f.actor, f.project, store.ErasureRequest{Subjects: []string{"P1"}}))
	f.wantBlocked("雪村")
	f.ok(f.judge(store.Masked))
	f.wantHidden("雪村")
}
