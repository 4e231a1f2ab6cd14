// Command people scores who is who, on pairs of mentions within a note. The notes' own spans are
// used, so that detection plays no part. See bench/README.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// marks says who is who in one note, by the starts of its spans.
type marks struct {
	ID     string
	People []struct {
		Role string
		At   []int
	}
	Places [][]int
}

// pairs counts the pairs of mentions that are one person's, that were taken for that, and both.
type pairs struct{ right, taken, both int }

func (p pairs) precision() float64 { return float64(p.both) / float64(p.taken) }
func (p pairs) recall() float64    { return float64(p.both) / float64(p.right) }

func (p pairs) String() string {
	return fmt.Sprintf("precision %.3f (%d of %d), recall %.3f (of %d)", p.precision(), p.both, p.taken, p.recall(), p.right)
}

type scores struct{ people, places, roles pairs }

var showErrors = flag.Bool("errors", false, "list the errors; not for the held-out notes")

func main() {
	set := flag.String("set", "held-out", "held-out or development, or tuning for the notes that the rules were written with")
	flag.Parse()
	marked, notes := "bench/people/"+*set+".jsonl", "training/corpus/*-long-*.jsonl"
	if *set == "development" {
		notes = "bench/accuracy/notes/*-long.jsonl"
	}
	for _, byStrings := range []bool{true, false} {
		s, err := score(marked, notes, byStrings)
		if err != nil {
			log.Fatal(err)
		}
		all := pairs{s.people.right + s.places.right, s.people.taken + s.places.taken, s.people.both + s.places.both}
		fmt.Printf("%s\n  all         %s\n  people      %s\n  facilities  %s\n", map[bool]string{true: "by equal strings", false: "by people"}[byStrings], all, s.people, s.places)
		if !byStrings {
			fmt.Println("  roles      ", s.roles)
		}
	}
}

func readNotes(pattern string) (map[string]labelled.Document, error) {
	paths, err := filepath.Glob(pattern)
	notes := map[string]labelled.Document{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for d, err := range labelled.Read(strings.NewReader(string(content))) {
			if err != nil {
				return nil, err
			}
			record.SortSpans(d.Spans)
			notes[strings.Trim(string(d.ID), `"`)] = d
		}
	}
	return notes, err
}

func score(marked, pattern string, byStrings bool) (s scores, err error) {
	notes, err := readNotes(pattern)
	if err != nil {
		return s, err
	}
	content, err := os.ReadFile(marked)
	if err != nil {
		return s, err
	}
	table, err := replace.Parse("")
	for line := range strings.Lines(string(content)) {
		var m marks
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			return s, err
		}
		note, scope := notes[m.ID], table.NewScope(replace.NewTokens())
		if byStrings {
			scope.ByStrings()
		}
		s.add(m, []rune(note.Text), scope.Apply(record.Record{Fields: []record.Field{{Text: note.Text}}}, [][]record.Span{note.Spans})[0].Replacements, *showErrors && !byStrings)
	}
	return s, err
}

func (s *scores) add(m marks, text []rune, made []record.Replacement, show bool) {
	groups, roles := map[int]int{}, map[int]string{}
	for i, person := range m.People {
		for _, at := range person.At {
			groups[at], roles[at] = i+1, person.Role
		}
	}
	for i, place := range m.Places {
		for _, at := range place {
			groups[at] = -i - 1
		}
	}
	around := func(r record.Replacement) string {
		s := r.Span
		return fmt.Sprintf("%q", string(text[max(s.Start-14, 0):s.Start])+"«"+string(text[s.Start:s.End])+"»"+string(text[s.End:min(s.End+12, len(text))]))
	}
	made = slices.DeleteFunc(made, func(r record.Replacement) bool { return groups[r.Span.Start] == 0 })
	tagged, shown := []string{"patient", "family", "doctor", "nurse"}, map[[3]int]bool{}
	for i, a := range made {
		if role := roles[a.Span.Start]; s.roles.count(slices.Contains(tagged, role), slices.Contains(tagged, a.Role), role == a.Role) && show {
			fmt.Println("role", a.Role, "for", role, around(a))
		}
		for _, b := range made[i+1:] {
			counts, same := &s.people, groups[a.Span.Start] == groups[b.Span.Start]
			if groups[a.Span.Start] < 0 {
				counts = &s.places
			}
			if key := [3]int{a.Person, b.Person, groups[b.Span.Start]}; counts.count(same, a.Person == b.Person, true) && show && !shown[key] {
				shown[key] = true
				fmt.Println(map[bool]string{true: "split ", false: "MERGED"}[same], around(a), around(b))
			}
		}
	}
}

// count reports an error.
func (p *pairs) count(right, taken, alike bool) bool {
	one := map[bool]int{true: 1}
	p.right, p.taken, p.both = p.right+one[right], p.taken+one[taken], p.both+one[right && taken && alike]
	return (right || taken) && (!right || !taken || !alike)
}
