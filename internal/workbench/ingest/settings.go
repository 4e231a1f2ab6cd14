package ingest

import (
	"context"
	"errors"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
)

// Settings say how to read files. What is left empty follows the project's earlier choices.
type Settings struct {
	Format   string `json:"format,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	// Columns, Subject and Key name columns by their headers.
	Columns map[string]record.Treatment `json:"columns,omitempty"`
	Subject string                      `json:"subject,omitempty"`
	Key     string                      `json:"key,omitempty"`
	NoKey   bool                        `json:"noKey,omitempty" doc:"Know records by their content from now on, whatever key an earlier import had."`
}

func (s Settings) parse() (store.Choices, error) {
	c := store.Choices{Format: s.Format, Key: text.Key(s.Key), NoKey: s.NoKey}
	_, err := format.Of("", s.Format)
	if err == nil && s.Encoding != "" {
		c.Encoding, err = charset.Canonical(s.Encoding)
	}
	if err != nil {
		return c, fault.New(fault.Invalid, "bad-settings", "%v", err)
	}
	var columns []string
	for header, treatment := range s.Columns {
		columns = append(columns, header+"="+string(treatment))
	}
	if c.Rules, err = column.ParseRules(columns, s.Subject); err != nil {
		// Its own words would quote the header.
		return c, fault.New(fault.Invalid, "bad-settings.column", "a column needs a header and one treatment: text, keep, drop or one of %v", record.IdentifierLabels)
	}
	return c, nil
}

// choices returns the settings as they are stored, and laid over what the project remembers.
func (s *Service) choices(ctx context.Context, actor store.Actor, project int64, settings Settings) (given, all store.Choices, err error) {
	var remembered store.Choices
	err = store.Persist(ctx, func() (err error) {
		remembered, err = s.store.Choices(ctx, actor, project)
		return err
	})
	if err == nil {
		given, err = settings.parse()
	}
	return given, remembered.With(given), err
}

// Rules returns the Columns and the Subject.
func (s Settings) Rules() (column.Rules, error) {
	c, err := s.parse()
	return c.Rules, err
}

// FileFault words the failure of a file for users. Formats never quote their input.
func FileFault(err error) error {
	if _, garbled := errors.AsType[*charset.Error](err); garbled {
		return fault.Errorf("wrong-encoding", "%v", err)
	}
	if errors.Is(err, format.ErrUnsupported) {
		return fault.Errorf("unsupported-file", "%v", err)
	}
	return fault.Errorf("bad-file", "%v", err)
}
