package release_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/learning"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
)

var (
	wardNames = []string{"雪村静", "鷲尾航", "九重環", "早乙女蘭", "百瀬岳"}
	// nicknames are known only once somebody marks or lists them.
	nicknames = []string{"ぽぴゅ", "るんた", "並木", "みょん"}
	secrets   = slices.Concat(wardNames, nicknames)
	rowMark   = regexp.MustCompile(`巡回(\pL)。`)
)

// A wardRow is what the model knows of one row, which any number of files may have.
type wardRow struct {
	patient int
	note    string
	imports map[int64]bool
	// decision is set while it is confirmed.
	decision *review.Result
	// hidden lists what a person has hidden in the note, and nameKept says that one chose to keep its name.
	hidden   map[string]bool
	nameKept bool
}

// A history does at random what a project's people do, and keeps a model of what they expect.
type history struct {
	*fixture
	random   *rand.Rand
	rows     map[string]*wardRow
	imports  []int64
	releases map[int64]files
	// keepsNames is the project's own choice, which later imports follow.
	keepsNames bool
	trained    bool
	steps      []string
	checked    int
}

var histories = flag.Uint64("histories", 3, "how many random histories to run")

func TestWhatWasHiddenStaysHiddenInAnyHistory(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{fixture: newFixture(t, nil), random: rand.New(rand.NewPCG(seed, 13)), rows: map[string]*wardRow{}, releases: map[int64]files{}}
			for mark := 'ア'; mark < 'ア'+14; mark++ {
				note := fmt.Sprintf("巡回%c。夜間は%sと談話室。%sから電話。", mark, pickOne(h, secrets), pickOne(h, secrets))
				h.rows[string(mark)] = &wardRow{patient: h.random.IntN(len(wardNames)), note: note, imports: map[int64]bool{}}
			}
			moves := []func(){h.importFile, h.importFile, h.review, h.review, h.review, h.review, h.mask, h.mask, h.changeColumn, h.editDictionary, h.editDictionary, h.undo, h.erase, h.train, h.repeat}
			for step := range 60 {
				if step < 2 {
					h.importFile()
				} else {
					pickOne(h, moves)()
				}
				h.examine()
				h.checkDecisions()
				h.checkRelease()
				if t.Failed() {
					t.Fatal(strings.Join(h.steps, "\n"))
				}
			}
			if h.checked < 20 {
				t.Errorf("only %d hidden strings were sought in releases", h.checked)
			}
		})
	}
}

func pickOne[T any](h *history, from []T) T { return from[h.random.IntN(len(from))] }

func (h *history) did(format string, args ...any) {
	h.steps = append(h.steps, fmt.Sprintf(format, args...))
}

func (h *history) stored() map[string]store.Stored {
	all := map[string]store.Stored{}
	h.ok(h.store.View(h.Context(), h.actor, h.project, store.Manager, func(v *store.View) error {
		return v.AllRecords(func(s store.Stored) error {
			all[rowMark.FindStringSubmatch(s.Record.Fields[2].Text)[1]] = s
			return nil
		})
	}))
	return all
}

func (h *history) importFile() {
	file, settings, keeps := "患者ID,氏名,記録\n", ingest.Settings{}, h.random.IntN(4) == 0
	if keeps {
		settings.Columns = map[string]record.Treatment{"氏名": record.Keep}
	}
	var taken []*wardRow
	for _, mark := range slices.Sorted(maps.Keys(h.rows)) {
		if row := h.rows[mark]; h.random.IntN(5) < 2 || mark == "ア" {
			file, taken = file+fmt.Sprintf("P%05d,%s,%s\n", row.patient, wardNames[row.patient], row.note), append(taken, row)
		}
	}
	id := h.readWith(map[string]string{fmt.Sprintf("ward%d.csv", h.random.IntN(4)): file}, settings).ID
	for _, row := range taken {
		if len(row.imports) == 0 {
			row.decision, row.hidden, row.nameKept = nil, map[string]bool{}, keeps || h.keepsNames
		}
		row.imports[id] = true
	}
	h.imports = append(h.imports, id)
	h.did("import %d, keeping names: %v\n%s", id, keeps, file)
}

// review confirms a few records. The reviewer marks some secrets, and overlooks the others.
func (h *history) review() {
	stored := h.stored()
	for _, mark := range slices.Sorted(maps.Keys(stored)) {
		if stored[mark].State != review.Pending || h.random.IntN(2) == 0 {
			continue
		}
		row, id := h.rows[mark], stored[mark].ID
		draft := h.marked(id)
		var marks []record.Span
		for _, secret := range secrets {
			if h.random.IntN(2) == 0 && !row.hidden[secret] {
				continue
			}
			for _, at := range regexp.MustCompile(secret).FindAllStringIndex(row.note, -1) {
				start := len([]rune(row.note[:at[0]]))
				marks, row.hidden[secret] = append(marks, record.Span{Start: start, End: start + len([]rune(secret)), Label: record.Name, Reason: record.ByReviewer}), true
			}
		}
		record.SortSpans(marks)
		draft.Result.Spans[2] = marks
		h.ok(h.store.Confirm(h.Context(), h.actor, h.project, id, draft))
		row.decision = h.stored()[mark].Decision
		h.did("confirm %s with %v", mark, row.hidden)
	}
}

// mask settles the sweep as a manager would, and dismisses the flags that hold records back.
func (h *history) mask() {
	h.ok(h.judge(store.Masked))
	for _, flag := range must(h.store.Flags(h.Context(), h.actor, h.project, 0)).Flags {
		if h.random.IntN(2) == 0 {
			h.ok(h.store.DismissFlag(h.Context(), h.actor, h.project, flag.ID, false))
		}
	}
	h.did("mask all")
}

func (h *history) changeColumn() {
	if len(h.stored()) == 0 {
		return
	}
	to := pickOne(h, []record.Treatment{record.Keep, record.Treatment(record.Name), record.Treatment(record.Name), record.FreeText})
	rules := column.Rules{Treatments: map[string]record.Treatment{"氏名": to}}
	before := h.stored()
	effect := must(h.store.PreviewColumns(h.Context(), h.actor, h.project, rules))
	reopened, exposed := must(h.ChangeColumns(h.Context(), h.actor, h.project, rules)), 0
	h.keepsNames = to != record.Treatment(record.Name)
	for mark, s := range before {
		row, was := h.rows[mark], s.Record.Fields[1].Treatment
		if to == record.Keep && was == record.Treatment(record.Name) {
			exposed++
		}
		if row.nameKept = h.keepsNames; to == record.FreeText && was != to {
			row.decision = nil
		}
	}
	if effect.Reopened != reopened || effect.Exposed < exposed || to != record.Keep && effect.Exposed > 0 {
		h.Errorf("the preview gave %+v, but %d were reopened and %d exposed", effect, reopened, exposed)
	}
	h.did("treat names as %s", to)
}

func (h *history) editDictionary() {
	d, secret := pickOne(h, []store.Dictionary{store.Protected, store.Identifiers}), pickOne(h, secrets)
	switch imports := must(h.store.TermImports(h.Context(), h.actor, h.project, d)); {
	case len(imports) > 0 && h.random.IntN(2) == 0:
		if removed := must(h.UndoTermImport(h.Context(), h.actor, h.project, d, imports[0].ID)); int(removed) != imports[0].Alone {
			h.Errorf("undoing removed %d terms, and was to remove %d", removed, imports[0].Alone)
		}
		h.did("undo the last import of %s", d)
	case h.random.IntN(3) == 0:
		must(h.store.AddTerm(h.Context(), h.actor, h.project, d, lexicon.Entry{Term: secret, Label: d.DefaultLabel()}))
		h.did("add %s to %s", secret, d)
	default:
		must(h.ImportTerms(h.Context(), h.actor, h.project, d, strings.NewReader(secret+"と談話室\n"+secret+"\n"), termlist.Source{}, false))
		h.did("import %s into %s", secret, d)
	}
}

func (h *history) undo() {
	if len(h.imports) < 2 {
		return
	}
	id := pickOne(h, h.imports)
	h.imports = slices.DeleteFunc(h.imports, func(other int64) bool { return other == id })
	gone := 0
	for _, row := range h.rows {
		if row.imports[id] && len(row.imports) == 1 {
			gone++
		}
		delete(row.imports, id)
	}
	planned := must(h.store.PreviewUndo(h.Context(), h.actor, h.project, id))
	if removed := must(h.UndoImport(h.Context(), h.actor, h.project, id, planned.Reviewed > 0)); int(removed) != gone || planned.Records != gone {
		h.Errorf("undoing was to remove %d and removed %d, want %d", planned.Records, removed, gone)
	}
	h.did("undo import %d", id)
}

func (h *history) erase() {
	patient, own := h.random.IntN(len(wardNames)), 0
	for _, row := range h.rows {
		if row.patient == patient {
			own += min(len(row.imports), 1)
			clear(row.imports)
		}
	}
	request := store.ErasureRequest{Subjects: []string{fmt.Sprintf("P%05d", patient)}, DryRun: true}
	planned := must(h.Erase(h.Context(), h.actor, h.project, request))
	if request.DryRun = false; planned.Records != own {
		h.Errorf("erasure is to remove %d records, want %d", planned.Records, own)
	} else if own > 0 {
		if done := must(h.Erase(h.Context(), h.actor, h.project, request)); done.Records != own || done.Terms != planned.Terms || done.Models != planned.Models {
			h.Errorf("erasure did %+v, and was to do %+v", done, planned)
		}
	}
	h.did("erase %s", wardNames[patient])
}

// train stands for a training whose version goes live. Real ones take too long for every history.
func (h *history) train() {
	if h.trained {
		return
	}
	var weights bytes.Buffer
	h.ok(tagger.Builtin().Save(&weights))
	job := store.TrainJob{Project: h.project, Version: 1}
	read := must(h.store.TrainingRecords(h.Context(), job))
	h.ok(h.store.SaveModel(h.Context(), job, store.Trained{Report: learning.Report{Accepted: true}, Weights: weights.Bytes(), Removals: read.Removals}))
	h.trained = true
	h.did("train")
}

func (h *history) repeat() {
	if len(h.releases) == 0 {
		return
	}
	id, again := pickOne(h, slices.Sorted(maps.Keys(h.releases))), files{}
	_, err := h.Repeat(h.Context(), h.actor, h.project, id, nil, "", again)
	if err != nil && !fault.Is(err, fault.Conflict) {
		h.Fatal(err)
	}
	for path, content := range h.releases[id] {
		if err == nil && again[path] != content {
			h.Errorf("release %d repeats %s as\n%s", id, path, again[path])
		}
	}
	h.did("repeat release %d: %v", id, err)
}

func (h *history) checkDecisions() {
	stored := h.stored()
	for mark, row := range h.rows {
		s, exists := stored[mark]
		if exists != (len(row.imports) > 0) {
			h.Errorf("row %s exists: %v", mark, exists)
		} else if exists && !reflect.DeepEqual(s.Decision, row.decision) {
			h.Errorf("row %s has the decision %v, want %v", mark, s.Decision, row.decision)
		}
	}
}

// checkRelease also learns from a release: what it hides in a confirmed record, a person has hidden.
func (h *history) checkRelease() {
	written := files{}
	made, err := h.Make(h.Context(), h.actor, h.project, release.Options{DataOnly: true}, written)
	if code := faultCode(err); code == "sweep-hits" || code == "nothing-confirmed" {
		return
	}
	h.ok(err)
	h.releases[made.Manifest.Release] = written
	for path, content := range written {
		for _, cells := range must(csv.NewReader(strings.NewReader(content)).ReadAll())[1:] {
			row := h.rows[rowMark.FindStringSubmatch(cells[2])[1]]
			if len(row.imports) == 0 || row.decision == nil || !row.nameKept && cells[1] == wardNames[row.patient] {
				h.Errorf("%s has %q", path, cells)
			}
			for _, secret := range secrets {
				if row.hidden[secret] {
					h.checked++
				}
				if readable := strings.Contains(cells[2], secret); readable && row.hidden[secret] {
					h.Errorf("%s has %s again: %q", path, secret, cells)
				} else if !readable && strings.Contains(row.note, secret) {
					row.hidden[secret] = true
				}
			}
		}
	}
}
