package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
)

// A reading is a record on its way through the first pass.
type reading struct {
	source *source
	record record.Record
	number int
	// position is how many bytes of all the input had been read by this record.
	position int64
	encoded  []byte
	values   []record.Value
}

// examine is the first pass. It locates the last record of each subject that
// has several.
func (r *run) examine(ctx context.Context) (lastEntries []int64, err error) {
	var total int64
	for _, s := range r.sources {
		if r.Progress != nil {
			total += s.size()
		}
	}
	type chain struct {
		last    int64
		several bool
	}
	chains := map[string]chain{}
	var rank int64
	cache := &cellCache{detector: r.Detector}
	err = inBatches(ctx, r.Jobs,
		func(item *reading) int { return item.record.Size() },
		r.readAll,
		func(item *reading) {
			var findings record.Findings
			if r.Corrections != nil {
				findings, item.values = r.Corrections.values(item.number, item.record)
			} else {
				findings = cache.examine(item.record)
				item.values = detect.Values(item.record, findings)
			}
			item.encoded = encode(item.record, findings, item.values)
		},
		func(item *reading) error {
			previous, subject := int64(noEntry), item.record.Subject
			// What is written takes a heading for part of its file, and not of a subject's records.
			apart := item.record.Heading && r.index != nil
			if !apart {
				rank++
				r.gather(item.values, rank)
			}
			r.expect(item.record)
			if subject != "" && apart {
				r.inHeadings[strings.Clone(subject)] = noEntry
			} else if subject != "" {
				c, seen := chains[subject]
				if seen {
					previous = c.last
				}
				// The clone lets go of the line that the subject was cut from.
				chains[strings.Clone(subject)] = chain{r.spool.size, seen}
			}
			s := item.source
			if s.end == 0 {
				s.start = r.spool.size
			}
			err := r.spool.append(item.encoded, previous)
			s.end = r.spool.size
			r.report(Examining, item.position, total)
			return err
		})
	if err != nil {
		return nil, err
	}
	for subject, c := range chains {
		if _, named := r.inHeadings[subject]; named {
			r.inHeadings[subject] = c.last
		}
		if c.several {
			lastEntries = append(lastEntries, c.last)
		}
	}
	slices.Sort(lastEntries) // Neighbours are quicker to read.
	return lastEntries, nil
}

// errStopped ends the reading when nobody takes its records any more.
var errStopped = errors.New("stopped")

// readAll emits the records of every source, with their treatments set.
func (r *run) readAll(emit func(*reading) bool) error {
	var input countingReader
	var count int
	unused := newUnusedRules(r.Rules)
	sources := r.readable()
	for i, s := range sources {
		p := &column.Planner{Rules: r.Rules, Settled: r.Plan}
		p.Emit = func(rec record.Record) error {
			// No column is still to come after the last file's only header, so a
			// misspelt rule need not wait for the long work.
			if i == len(sources)-1 && s.hasOneHeader() && !unused.empty() {
				if unused.strike(p.Plans); !unused.empty() {
					return errStopped
				}
			}
			if !emit(&reading{source: s, record: rec, number: count, position: input.count}) {
				return errStopped
			}
			count++
			return nil
		}
		err := r.read(s, &input, p)
		unused.strike(p.Plans)
		if errors.Is(err, errStopped) {
			break
		}
		s.err, s.reasons = err, reasonsOf(p.Plans)
	}
	if unused.empty() || len(r.readable()) == 0 {
		return nil
	}
	var errs []error
	for _, failure := range r.failures() {
		errs = append(errs, failure) // The column may be in one of these.
	}
	return errors.Join(append(errs, unused.err())...)
}

func (s *source) hasOneHeader() bool {
	return s.layout.Format == format.CSV || s.layout.Format == format.TSV
}

func (r *run) read(s *source, input *countingReader, p *column.Planner) error {
	for _, rec := range s.records {
		if err := p.Emit(rec); err != nil {
			return err
		}
	}
	if r.inMemory {
		return nil
	}
	if s.tree != nil {
		return s.readRecords(r.openTree(s, input), p)
	}
	name, content := "", io.Reader(input)
	input.reader = r.Stdin
	if !s.stdin {
		file, err := s.openFile()
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // Only read.
		name, input.reader = s.path, file
		if r.storages {
			content = file // A zip is read out of order.
		} else if onDisk, ok := file.(*os.File); ok && s.info.Mode().IsRegular() && !format.IsGzip(name) {
			if kind, _ := format.Of(name, r.Format); kind == format.Parquet {
				content = countingFile{onDisk, input}
			}
		}
	}
	reader, err := r.open(name, content, r.formatOptions())
	if err != nil {
		return err
	}
	return s.readRecords(reader, p)
}

func (s *source) readRecords(reader format.Reader, p *column.Planner) error {
	defer reader.Close() //nolint:errcheck // Only read.
	s.layout = reader.Layout()
	p.Subject = s.subject()
	good := &format.Skipper{Reader: reader}
	err := p.Read(good.Next)
	s.bad = good.Bad
	return err
}

// subject returns the ID in the file's path. That of the folder which was named counts too.
func (s *source) subject() string {
	if s.stdin {
		return ""
	}
	return cmp.Or(naming.Subject(s.place, s.layout.IsDocument()), naming.FolderSubject(filepath.Base(s.root())))
}

// root returns the folder that the source's place is in.
func (s *source) root() string {
	if s.stdin {
		return ""
	}
	root := absolute(s.path)
	for range s.place {
		root = filepath.Dir(root)
	}
	return root
}

type countingReader struct {
	reader io.Reader
	count  int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.count += int64(n)
	return n, err
}
