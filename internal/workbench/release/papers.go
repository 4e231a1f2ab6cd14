package release

import (
	"context"
	"io"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release/manifest"
)

// paperNames are in the order of writing. The manifest is last, so a folder that has it is whole.
var paperNames = []string{manifest.SumsName, manifest.ReportName, manifest.JSONName}

func writePapers(to Destination, m *manifest.Manifest, language manifest.Language) error {
	report := func(w io.Writer) error { return m.WriteReport(w, language) }
	for i, content := range []func(io.Writer) error{m.WriteSums, report, m.WriteJSON} {
		if err := to.Add(paperNames[i], content); err != nil {
			return err
		}
	}
	return nil
}

// Papers writes a release's checksums, report and manifest, which outlast its key and its records.
func (s *Service) Papers(ctx context.Context, actor store.Actor, projectID, id int64, language manifest.Language, to Destination) error {
	m, err := s.store.Manifest(ctx, actor, projectID, id)
	if err != nil {
		return err
	}
	if err := to.Expect(paperNames); err != nil {
		return err
	}
	return writePapers(to, m, language)
}
