package store

import (
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// A page is the records that Exportable or TwiceBySubject is handing out. What is asked
// about one of them is fetched for all, which spares a round trip for each. A map is nil until then.
type page struct {
	records []Stored
	// at is the one that is being visited.
	at        int
	guesses   map[string][]record.Value
	known     map[string][]record.Value
	numbers   map[string]int64
	drafts    map[int64][]review.Result
	dismissed map[int64][]Place
}

// inPages returns a visit that gathers records into pages, and a flush for the last.
func (v *View) inPages(visit func(Stored) error) (gather func(Stored) error, flush func() error) {
	var records []Stored
	var size int
	flush = func() (err error) {
		v.page = page{records: records}
		for i := 0; i < len(records) && err == nil; i++ {
			v.page.at = i
			err = visit(records[i])
		}
		v.page, records, size = page{}, nil, 0
		return err
	}
	return func(s Stored) error {
		if records, size = append(records, s), size+s.Record.Size(); len(records) < BatchRecords && size < BatchBytes {
			return nil
		}
		return flush()
	}, flush
}

// fromPage answers from fetched, which the first question fills with the keys of the whole page.
func fromPage[K string | int64, V any](p *page, fetched *map[K]V, key K, keysOf func(Stored) []K, fetch func([]K) (map[K]V, error)) (V, error) {
	if answer, found := (*fetched)[key]; found {
		return answer, nil
	}
	keys, first := []K{key}, *fetched == nil && len(p.records) > 0
	for i := 0; first && i < len(p.records); i++ {
		keys = append(keys, keysOf(p.records[i])...)
	}
	keys = distinct(keys)
	answers, err := fetch(keys)
	if first && err == nil {
		*fetched = make(map[K]V, len(keys))
		for _, key := range keys {
			(*fetched)[key] = answers[key]
		}
	}
	return answers[key], err
}

// inState gives fromPage the id of a record in that state.
func inState(state review.State) func(Stored) []int64 {
	return func(s Stored) []int64 {
		if s.State != state {
			return nil
		}
		return []int64{s.ID}
	}
}

// ManyValues is the size from which a subject's Known is costly to read again. A caller
// should keep those, and a View does not read them ahead a second time.
const ManyValues = 32

// Known returns what the records of a subject say about them. It is empty without a subject.
func (v *View) Known(subject string) ([]record.Value, error) {
	if subject == "" {
		return nil, nil
	}
	return fromPage(&v.page, &v.page.known, Indexable(subject), func(s Stored) []string {
		if key := Indexable(s.Record.Subject); s.State == review.Pending && key != "" && !v.wellKnown[key] {
			return []string{key}
		}
		return nil
	}, v.knownValues)
}

func (v *View) knownValues(subjects []string) (map[string][]record.Value, error) {
	const mostRemembered = 10_000
	if len(v.wellKnown) > mostRemembered {
		clear(v.wellKnown)
	}
	values := map[string][]record.Value{}
	return values, eachGiven(v.t, givenKeys(subjects), func(k *knownValue) []any { return []any{&k.subject, &k.Text, &k.Label, &k.Stated} },
		func(k knownValue) error {
			if values[k.subject] = append(values[k.subject], k.Value); len(values[k.subject]) == ManyValues {
				v.wellKnown[k.subject] = true
			}
			return nil
		},
		`SELECT subject, value, label, stated FROM given CROSS JOIN known_values WHERE project_id = $1 AND subject = given_key ORDER BY subject, value, label`, v.project)
}

// IDNumber returns the number of a value of an ID column, by its text.Key. A value
// that no record holds, as in a file's name, gets the next number.
func (v *View) IDNumber(value string) (int, error) {
	value = Indexable(value)
	number, err := fromPage(&v.page, &v.page.numbers, value, func(s Stored) []string {
		values := v.t.pipeline.IDs(s.Record)
		for i := range values {
			values[i] = Indexable(values[i])
		}
		return values
	}, func(values []string) (map[string]int64, error) { return v.t.idNumbers(v.project, values) })
	if err != nil || number != 0 {
		return int(number), err
	}
	err = v.store.writeIn(v.t.ctx, v.project, func(t *tx) error {
		numbers, err := t.numberAll(v.project, []string{value})
		number = numbers[value]
		return err
	})
	return int(number), err
}

// Drafts visits the drafts of a record, with what was withheld from them.
func (v *View) Drafts(recordID int64, visit func(review.Result)) error {
	drafts, err := fromPage(&v.page, &v.page.drafts, recordID, inState(review.Pending), v.draftsOf)
	for _, draft := range drafts {
		visit(draft)
	}
	return err
}

func (v *View) draftsOf(records []int64) (map[int64][]review.Result, error) {
	type draft struct {
		record   int64
		result   review.Result
		withheld review.Withheld
	}
	drafts := map[int64][]review.Result{}
	return drafts, eachGiven(v.t, givenKeys(records), func(d *draft) []any { return []any{&d.record, asJSON(&d.result), asJSON(&d.withheld)} },
		func(d draft) error {
			for _, m := range d.withheld {
				d.result.Spans[m.Field] = review.WithMark(d.result.Spans[m.Field], m.Span)
			}
			drafts[d.record] = append(drafts[d.record], d.result)
			return nil
		},
		`SELECT v.record_id, v.draft, t.mentions FROM given CROSS JOIN reviews v LEFT JOIN trials t ON t.record_id = v.record_id AND v.withholding
		WHERE v.record_id = given_key AND v.project_id + 0 = $1 ORDER BY v.user_id`, v.project)
}

// DismissedFlags returns the learned identifiers of a record that a person has seen and left.
func (v *View) DismissedFlags(recordID int64) ([]Place, error) {
	return fromPage(&v.page, &v.page.dismissed, recordID, inState(review.Confirmed), func(records []int64) (map[int64][]Place, error) {
		places := map[int64][]Place{}
		return places, eachGiven(v.t, givenKeys(records), (*Place).columns, func(p Place) error { places[p.Record] = append(places[p.Record], p); return nil },
			`SELECT `+placeColumns+` FROM given CROSS JOIN flags WHERE record_id = given_key AND project_id + 0 = $1 AND dismissed`, v.project)
	})
}

// overridden is a confirmed record that has overrides.
type overridden struct {
	record  int64
	subject string
	result  struct{ Overrides []review.Override }
}

// Overrides visits each confirmed record of a subject that has any, in the order in
// which they were confirmed. They are few, so an export reads the whole project's at once.
func (v *View) Overrides(subject string, visit func(recordID int64, overrides []review.Override)) (err error) {
	subject = Indexable(subject)
	bySubject := v.overridden
	if bySubject == nil && len(v.page.records) > 0 {
		bySubject, err = v.overridesWhere(`r.subject <> $2`, "")
		v.overridden = bySubject
	} else if bySubject == nil {
		bySubject, err = v.overridesWhere(`r.subject = $2`, subject)
	}
	for _, o := range bySubject[subject] {
		visit(o.record, o.result.Overrides)
	}
	return err
}

func (v *View) overridesWhere(condition, subject string) (map[string][]overridden, error) {
	bySubject := map[string][]overridden{}
	return bySubject, each(v.t, func(o *overridden) []any { return []any{&o.record, &o.subject, asJSON(&o.result)} },
		func(o overridden) error { bySubject[o.subject] = append(bySubject[o.subject], o); return nil },
		`SELECT r.id, r.subject, d.result FROM records r JOIN decisions d ON d.record_id = r.id
		WHERE r.project_id = $1 AND `+condition+` AND r.overriding AND r.state || '' = 'confirmed' ORDER BY d.decided_at, r.id`, v.project, subject)
}
