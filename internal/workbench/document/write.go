package document

import (
	"bytes"
	"context"
	"io"
	"strings"

	"nanashi"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

// Written is a document without its identifiers.
type Written struct {
	File []byte `json:"file" doc:"In the format and encoding of the source."`
	Text string `json:"text" doc:"The same as plain text, if it is copyable."`
}

// Preview returns the output of every field.
func (d *Document) Preview(ctx context.Context, engine *nanashi.Engine, result review.Result) ([]record.Output, error) {
	outputs, err := d.apply(ctx, engine, result)
	if err != nil {
		return nil, err
	}
	// Each subject numbers its people from 1, and on one screen they must stay apart.
	type person struct {
		subject string
		number  int
	}
	numbers, all := map[person]int{}, []record.Output{}
	for i, fields := range outputs {
		for _, output := range fields {
			output.Replacements = append([]record.Replacement{}, output.Replacements...)
			for j, made := range output.Replacements {
				who := person{d.file.Records[i].Subject, made.Person}
				if made.Person > 0 && numbers[who] == 0 {
					numbers[who] = len(numbers) + 1
				}
				output.Replacements[j].Person = numbers[who]
			}
			all = append(all, output)
		}
	}
	return all, nil
}

// Write returns what Preview shows, as a file.
func (d *Document) Write(ctx context.Context, engine *nanashi.Engine, result review.Result) (Written, error) {
	outputs, err := d.apply(ctx, engine, result)
	if err != nil {
		return Written{}, err
	}
	var file bytes.Buffer
	if err := d.file.Write(&file, outputs); err != nil {
		return Written{}, fault.New(fault.Invalid, "unwritable", "%v", err)
	}
	text, err := d.plainText(file.Bytes(), outputs)
	return Written{file.Bytes(), text}, err
}

func (d *Document) plainText(file []byte, outputs [][]record.Output) (string, error) {
	if !d.isCopyable() {
		return "", nil
	}
	if d.isPlain() {
		decoded, err := charset.NewReader(bytes.NewReader(file), d.file.Encoding())
		if err != nil {
			return "", err
		}
		text, err := io.ReadAll(decoded)
		return string(text), err
	}
	var parts []string
	for i, rec := range d.file.Records {
		for j, field := range rec.Fields {
			if text := outputs[i][j].Text; field.Treatment != record.Drop && strings.TrimSpace(text) != "" {
				parts = append(parts, text)
			}
		}
	}
	return strings.Join(parts, "\n"), nil
}

// apply checks a result, and deals it out to the records.
func (d *Document) apply(ctx context.Context, engine *nanashi.Engine, result review.Result) ([][]record.Output, error) {
	result, err := result.Clean(d.whole)
	if err != nil {
		return nil, err
	}
	var c nanashi.Corrections
	for i := range d.file.Records {
		first, end := d.starts[i], d.starts[i+1]
		for _, spans := range result.Spans[first:end] {
			for j := range spans {
				with := &spans[j].With
				if with.Field == 0 {
					continue
				}
				if int(with.Field) <= first || int(with.Field) > end {
					return nil, fault.New(fault.Invalid, "person-elsewhere", "a mention can only join a person who is named in the same row: undo that step")
				}
				with.Field -= int32(first) //nolint:gosec // At most MaxFields.
			}
		}
		c.Spans = append(c.Spans, result.Spans[first:end])
	}
	for _, o := range result.Overrides {
		c.Overrides = append(c.Overrides, [2]string{o.Original, o.Replacement})
	}
	return engine.Apply(ctx, d.file, c)
}
