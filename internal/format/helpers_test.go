package format_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

func isHeader(cell string) bool {
	return slices.Contains([]string{"患者ID", "氏名", "電話", "メール", "年齢", "住所", "作成日", "name", "mrn"}, strings.TrimSpace(cell))
}

// A file is all that a reader gave.
type file struct {
	layout  format.Layout
	records []record.Record
}

func tryRead(name string, source io.Reader, o format.Options) (file, error) {
	o.IsHeader = isHeader
	r, err := format.Open(name, source, o)
	if err != nil {
		return file{}, err
	}
	f := file{layout: r.Layout()}
	for {
		rec, err := r.Next()
		if errors.Is(err, io.EOF) {
			return f, r.Close()
		}
		if err != nil {
			return f, errors.Join(err, r.Close())
		}
		f.records = append(f.records, rec)
	}
}

func read(t testing.TB, name, content string) file {
	t.Helper()
	f, err := tryRead(name, strings.NewReader(content), format.Options{})
	must(t, err)
	return f
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write passes the file through JSON on its way, as a store would.
func (f file) write(t testing.TB) string {
	t.Helper()
	stored, err := json.Marshal([]any{f.layout, f.records})
	must(t, err)
	var loaded file
	must(t, json.Unmarshal(stored, &[]any{&loaded.layout, &loaded.records}))
	var out bytes.Buffer
	w, err := format.NewWriter(&out, loaded.layout)
	must(t, err)
	for _, r := range loaded.records {
		must(t, w.Write(r))
	}
	must(t, w.Close())
	return out.String()
}

func (f file) edit(change func(*record.Field)) file {
	for _, r := range f.records {
		for i := range r.Fields {
			change(&r.Fields[i])
		}
	}
	return f
}

func (f file) replace(oldNew ...string) file {
	replacer := strings.NewReplacer(oldNew...)
	return f.edit(func(field *record.Field) { field.Text = replacer.Replace(field.Text) })
}

func (f file) drop(columns ...string) file {
	return f.edit(func(field *record.Field) {
		if slices.Contains(columns, field.Column) {
			field.Treatment = record.Drop
		}
	})
}

// data shows the data rows as "column=text column=text / ...".
func (f file) data() string {
	var rows []string
	for _, r := range f.records {
		var cells []string
		for _, field := range r.Fields {
			if field.Kind != record.KindKey {
				cells = append(cells, field.Column+"="+field.Text)
			}
		}
		if !r.Heading {
			rows = append(rows, strings.Join(cells, " "))
		}
	}
	return strings.Join(rows, " / ")
}

func (f file) texts() (texts []string) {
	f.edit(func(field *record.Field) { texts = append(texts, field.Text) })
	return texts
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// refused checks that err says what it should, and never quotes the name 真壁.
func refused(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "真壁") {
			t.Errorf("got error %q, want one with %q and no content", err, part)
		}
	}
}
