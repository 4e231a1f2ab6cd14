package desk

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
)

// A RecordRow is one line of the record list.
type RecordRow struct {
	ID         int64        `json:"id"`
	File       string       `json:"file"`
	Line       int          `json:"line"`
	State      review.State `json:"state"`
	Excerpt    string       `json:"excerpt"`
	HoldReason string       `json:"holdReason"`
	Reviewer   string       `json:"reviewer"`
	UpdatedAt  int64        `json:"updatedAt"`
	Flagged    bool         `json:"flagged"`
}

// A RecordPage may be short, or empty, while After says that more is to come.
type RecordPage struct {
	Records []RecordRow `json:"records" nullable:"false"`
	// After is 0 on the last page.
	After int64 `json:"after"`
}

// List returns a page of a project's records.
func (s *Service) List(ctx context.Context, a store.Actor, project int64, filter store.RecordFilter) (RecordPage, error) {
	listed, after, err := s.store.ListRecords(ctx, a, project, filter)
	if err != nil {
		return RecordPage{}, err
	}
	page, key := RecordPage{make([]RecordRow, len(listed)), after}, text.Key(filter.Query)
	for i, r := range listed {
		page.Records[i] = RecordRow{r.ID, r.File, r.Record.Line, r.State, excerpt(r.Record, key), r.HoldReason, r.Reviewer, r.UpdatedAt, r.Flagged}
	}
	return page, nil
}

const excerptLength, excerptLead = 100, 20

// excerpt returns the free text around key, or else the start of the longest.
func excerpt(rec record.Record, key string) string {
	var longest string
	for _, field := range rec.Fields {
		if !field.Treatment.Examined() || field.Kind == record.KindKey {
			continue
		}
		if at, found := locate(field.Text, key); found {
			return cut(field.Text, max(0, at-excerptLead))
		}
		if len(field.Text) > len(longest) {
			longest = field.Text
		}
	}
	return cut(longest, 0)
}

// locate returns the code point of s at which a text.Key first matches.
func locate(s, key string) (offset int, found bool) {
	if key == "" {
		return 0, false
	}
	whole := text.Key(s)
	before, _, found := strings.Cut(whole, key)
	if !found {
		return 0, false
	}
	folded, ahead := text.Fold(s), utf8.RuneCountInString(before)
	for i, r := range folded.Runes {
		if unicode.IsSpace(r) {
			continue
		}
		if ahead--; ahead < 0 {
			offset, _ = folded.Original(i, i+1)
			break
		}
	}
	return offset, true
}

// cut returns one line's worth of s, from a code point on.
func cut(s string, from int) string {
	rest := []rune(strings.TrimSpace(string([]rune(s)[from:])))
	line := strings.Join(strings.Fields(string(rest[:min(len(rest), excerptLength)])), " ")
	if from > 0 {
		line = "…" + line
	}
	if len(rest) > excerptLength {
		line += "…"
	}
	return line
}
