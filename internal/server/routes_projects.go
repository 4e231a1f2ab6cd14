package server

import (
	"context"
	"io"
	"net/http"
	"strings"

	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/release"
)

type (
	newProject struct {
		Name string `json:"name"`
	}
	projectChange struct {
		Table string `json:"table,omitempty" doc:"The name of the replacement table to use."`
	}
	tableToSave struct {
		Name   string `json:"name"`
		Source string `json:"source"`
	}
	tableTrial struct {
		Source string `json:"source"`
		Text   string `json:"text" maxLength:"100000"`
	}
	termSearch struct {
		Query string `json:"query,omitempty" maxLength:"500"`
		After int64  `json:"after,omitempty"`
	}
	newTerm struct {
		Term  string       `json:"term"`
		Label record.Label `json:"label"`
	}
)

// OfProject is the path of a project. It is exported so that huma sees it when embedded.
type OfProject struct {
	Project int64 `path:"project"`
}

// OfDictionary is the path of a dictionary.
type OfDictionary struct {
	OfProject
	Dictionary store.Dictionary `path:"dictionary" enum:"protected,identifiers,rare"`
}

func (s *Server) projectRoutes() {
	route(s, http.MethodGet, "/projects", "List your projects", func(ctx context.Context, actor store.Actor, _ *struct{}) (*jsonBody[[]store.Project], error) {
		return respond(s.Store.Projects(ctx, actor))
	})
	route(s, http.MethodPost, "/projects", "Create a project", func(ctx context.Context, actor store.Actor, in *struct{ Body newProject }) (*jsonBody[store.Project], error) {
		return respond(s.Store.CreateProject(ctx, actor, in.Body.Name))
	})
	route(s, http.MethodGet, "/projects/{project}", "Get a project", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[store.Project], error) {
		return respond(s.Store.Project(ctx, actor, in.Project))
	})
	route(s, http.MethodPatch, "/projects/{project}", "Choose a project's table", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body projectChange
	}) (*jsonBody[store.Project], error) {
		err := s.Store.Require(ctx, actor, in.Project, store.Manager)
		if err == nil && in.Body.Table != "" {
			err = s.Tables.Use(ctx, actor, in.Project, in.Body.Table)
		}
		if err != nil {
			return nil, err
		}
		return respond(s.Store.Project(ctx, actor, in.Project))
	})
}

func (s *Server) tableRoutes() {
	const tables = "/projects/{project}/tables"
	route(s, http.MethodGet, tables, "List replacement tables", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[[]store.Table], error) {
		tables, err := s.Tables.List(ctx, actor, in.Project)
		return respond(project.WithoutGuides(tables), err)
	})
	route(s, http.MethodPut, tables, "Save a replacement table", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body tableToSave
	}) (*jsonBody[store.Table], error) {
		return respond(s.Tables.Save(ctx, actor, in.Project, in.Body.Name, in.Body.Source))
	})
	route(s, http.MethodDelete, tables+"/{name}", "Delete a replacement table", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Name string `path:"name"`
	}) (*struct{}, error) {
		return nil, s.Tables.Delete(ctx, actor, in.Project, in.Name)
	})
	route(s, http.MethodPost, tables+"/preview", "Try a replacement table on a text", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body tableTrial
	}) (*jsonBody[record.Output], error) {
		return respond(s.Release.TryTable(ctx, actor, in.Project, in.Body.Source, in.Body.Text))
	})
}

func (s *Server) dictionaryRoutes() {
	const dictionary = "/projects/{project}/dictionaries/{dictionary}"
	route(s, http.MethodPost, dictionary+"/search", "Search a dictionary", func(ctx context.Context, actor store.Actor, in *struct {
		OfDictionary
		Body termSearch
	}) (*jsonBody[store.TermPage], error) {
		return respond(s.Store.SearchTerms(ctx, actor, in.Project, in.Dictionary, in.Body.Query, in.Body.After))
	})
	route(s, http.MethodPost, dictionary+"/terms", "Add a term or change its label", func(ctx context.Context, actor store.Actor, in *struct {
		OfDictionary
		Body newTerm
	}) (*jsonBody[store.Term], error) {
		return respond(s.Store.AddTerm(ctx, actor, in.Project, in.Dictionary, lexicon.Entry(in.Body)))
	})
	route(s, http.MethodDelete, dictionary+"/terms/{term}", "Remove a term", func(ctx context.Context, actor store.Actor, in *struct {
		OfDictionary
		Term int64 `path:"term"`
	}) (*struct{}, error) {
		return nil, s.Store.DeleteTerm(ctx, actor, in.Project, in.Dictionary, in.Term)
	})
	route(s, http.MethodPost, dictionary+"/import", "Add the terms of the file in the body", func(ctx context.Context, actor store.Actor, in *struct {
		OfDictionary
		Encoding string `query:"encoding"`
		List     string `query:"list" doc:"A published list: yakka, byomei, iyakuhin, shinryo or manbyo."`
		Column   string `query:"column" doc:"The header or number of a table's column."`
		Columns  string `query:"columns" doc:"A label or nothing for each column that /columns lists, with commas."`
		Headed   bool   `query:"headed" doc:"With columns: the table has a row of headers."`
		Label    string `query:"label" doc:"The label of terms that bring none."`
		DryRun   bool   `query:"dryRun" doc:"Only show what would be added."`
	}) (*jsonBody[release.TermCounts], error) {
		source := termlist.Source{List: in.List, Column: in.Column, Encoding: in.Encoding, Label: record.Label(in.Label)}
		if in.Columns != "" {
			source.Columns = &termlist.Columns{Headed: in.Headed}
			for label := range strings.SplitSeq(in.Columns, ",") {
				source.Columns.Labels = append(source.Columns.Labels, record.Label(label))
			}
		}
		return respond(s.Release.ImportTerms(ctx, actor, in.Project, in.Dictionary, exchangeOf(ctx).request.Body, source, in.DryRun))
	}, bodyLimit(project.MaxDictionaryBytes), takesFile)
	route(s, http.MethodPost, dictionary+"/columns", "Show the columns of the file in the body", func(ctx context.Context, actor store.Actor, in *struct {
		OfDictionary
		Encoding string `query:"encoding"`
		Headed   string `query:"headed" enum:"true,false" doc:"Whether the table has a row of headers. Without it, well-known headers decide."`
	}) (*jsonBody[termlist.Table], error) {
		if err := s.Store.Require(ctx, actor, in.Project, store.Manager); err != nil {
			return nil, err
		}
		var headed *bool
		if in.Headed != "" {
			headed = new(in.Headed == "true")
		}
		return respond(project.PreviewTerms(in.Dictionary, exchangeOf(ctx).request.Body, in.Encoding, headed))
	}, bodyLimit(project.MaxDictionaryBytes), takesFile)
	route(s, http.MethodGet, dictionary+"/imports", "List the files that were imported", func(ctx context.Context, actor store.Actor, in *OfDictionary) (*jsonBody[[]store.TermImport], error) {
		return respond(s.Store.TermImports(ctx, actor, in.Project, in.Dictionary))
	})
	route(s, http.MethodDelete, dictionary+"/imports/{import}", "Remove the terms that only one file gave", func(ctx context.Context, actor store.Actor, in *struct {
		OfDictionary
		Import int64 `path:"import"`
	}) (*struct{}, error) {
		_, err := s.Release.UndoTermImport(ctx, actor, in.Project, in.Dictionary, in.Import)
		return nil, err
	})
	route(s, http.MethodGet, dictionary+"/export", "Download a dictionary as CSV", func(ctx context.Context, actor store.Actor, in *OfDictionary) (*download, error) {
		entries, err := s.Store.Terms(ctx, actor, in.Project, in.Dictionary)
		if err != nil {
			return nil, err
		}
		return newDownload(func(w io.Writer) (string, error) {
			return string(in.Dictionary) + ".csv", lexicon.WriteList(w, entries)
		})
	}, givesFile)
}
