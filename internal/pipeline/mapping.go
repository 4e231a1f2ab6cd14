package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/format/output"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

// beginMapping locks the mapping, if there is one, and has the key follow it.
func (r *run) beginMapping(key *replace.Key) (err error) {
	if r.Mapping == nil {
		return nil
	}
	if err := r.Table.Standard().CheckMapping(); err != nil {
		return err
	} else if r.Output.Scope == PerRecord {
		return fault.Errorf("mapping-scope-record", "under the scope record a mapping could not tell equal tags apart: choose subject or run")
	}
	want := mapping.Settings{Standard: string(r.Table.Standard()), Scope: string(cmp.Or(r.Output.Scope, PerSubject)), Rules: r.Table.RulesDigest(), Secret: key.Secret}
	if r.Key != nil {
		want.Secret, want.Fingerprint = "", r.Key.Fingerprint()
	}
	if r.continued, err = r.Mapping.Begin(); err != nil {
		return err
	}
	if earlier := r.continued.Earlier; earlier != nil {
		if earlier.Empty {
			earlier.Rules = want.Rules // The first replacement settles the table.
		}
		if err := checkSettings(earlier.Settings, want); err != nil {
			return err
		}
		key.Secret, want.Secret = cmp.Or(earlier.Secret, key.Secret), earlier.Secret
	}
	r.earlier, r.mapped = map[string][]mapping.Row{"": nil}, map[string][]record.Value{}
	r.Begin = func(subject string, scope *replace.Scope) {
		scope.Continue(subject, r.earlier[subject], func(row mapping.Row) {
			if subject == "" && r.Output.Scope != PerRun && row.How != mapping.Column && row.Number+row.Person > 0 {
				row.Subject = "" // A heading may name its subject, but is not numbered with them.
			}
			r.continued.Add(row)
		})
		delete(r.earlier, subject)
	}
	return r.continued.Start(want)
}

func checkSettings(made, now mapping.Settings) error {
	switch {
	case made.Standard != now.Standard:
		return fault.Errorf("mapping-other-standard", "the mapping was made under %s, and this table is under %s: keep a mapping for each", cmp.Or(made.Standard, "no standard"), cmp.Or(now.Standard, "no standard"))
	case made.Scope != now.Scope:
		return fault.Errorf("mapping-other-scope", "the mapping was made under the scope %.10s: go on with that", made.Scope)
	case made.Secret == "" && made.Fingerprint == "":
		return fault.Errorf("mapping-of-release", "the mapping is that of a release, which only its project can continue")
	case made.Rules != now.Rules:
		return fault.Errorf("mapping-other-table", "the mapping was made with a table that replaces differently: go on with that table, or keep a mapping for each")
	case made.Fingerprint == "" && now.Fingerprint != "":
		return fault.Errorf("mapping-without-key", "the mapping was made without a key file, and has a secret of its own: leave the key out")
	case made.Fingerprint != now.Fingerprint:
		return fault.Errorf("mapping-other-key", "the mapping was made with the key whose fingerprint is %.16s: give that key", made.Fingerprint)
	}
	return nil
}

// expect notes whose rows of the mapping a record will need.
func (r *run) expect(rec record.Record) {
	if r.continued == nil {
		return
	}
	if _, met := r.earlier[rec.Subject]; !met {
		r.earlier[strings.Clone(rec.Subject)] = nil
	} else if rec.Subject == "" && !rec.Heading {
		r.withoutSubject++
	}
}

// recall reads the rows of the run's subjects, and the numbers of all IDs.
func (r *run) recall() error {
	if r.continued == nil || r.continued.Earlier == nil {
		return nil
	}
	// The turn of a conversation is searched for all that it has named. A pile of documents is left to the sweep.
	const mostTurns = 50
	isNeeded := func(subject string) bool {
		_, inRun := r.earlier[subject]
		return inRun || r.Output.Scope == PerRun
	}
	return r.continued.Earlier.Each(func(subject string, label record.Label) bool { return label == record.ID || isNeeded(subject) }, func(row mapping.Row) {
		if row.How == mapping.Column && row.Number > 0 {
			r.tokens.Recall(row.Original, row.Number)
		}
		if !isNeeded(row.Subject) {
			return
		}
		scope := row.Subject
		if r.Output.Scope == PerRun {
			scope = ""
		}
		r.earlier[scope] = append(r.earlier[scope], row)
		if v, ok := detect.NewValue(row.Original, row.Label, row.Sought == mapping.Stated); ok && row.Sought != 0 {
			if r.gather([]record.Value{v}, 0); row.Subject != "" || r.withoutSubject <= mostTurns {
				r.mapped[row.Subject] = append(r.mapped[row.Subject], v)
			}
		}
	})
}

func (r *run) saveMapping() error {
	if r.continued == nil {
		return nil
	}
	if err := r.continued.Save(); err != nil {
		return fmt.Errorf("the mapping could not be saved: %w", err)
	}
	return nil
}

func (r *run) mappingPath() string {
	if r.Mapping == nil {
		return ""
	}
	return r.Mapping.Path()
}

// checkMappingApart refuses a mapping that would be handed over with the output.
func (r *run) checkMappingApart() error {
	if r.mappingPath() == "" || !output.IsWithin(r.Path, r.mappingPath()) {
		return nil
	}
	return errors.New("the mapping would lie in the output, and it holds every original: keep it apart")
}
