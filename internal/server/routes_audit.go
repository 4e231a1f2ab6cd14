package server

import (
	"context"
	"io"
	"net/http"
	"time"
	_ "time/tzdata" // Browsers name their zone, and the machine may have no list of them.

	"github.com/danielgtaylor/huma/v2"

	"nanashi/internal/fault"
	"nanashi/internal/store"
	"nanashi/internal/workbench/audit"
)

// AuditQuery narrows the audit log. huma reads embedded parameters only from an exported type.
type AuditQuery struct {
	Before int64  `query:"before" doc:"Only the entries with a lower id, for paging."`
	Record int64  `query:"record" doc:"Only the entries about this record."`
	User   string `query:"user" doc:"Only the entries of the user of this name."`
	Action string `query:"action" doc:"Only the entries with this action, such as sign-in."`
	From   string `query:"from" doc:"The first year, month, day or time, such as 2026-04-01."`
	To     string `query:"to" doc:"The last year, month, day or time, which is included."`
	Zone   string `query:"zone" doc:"The time zone, such as Asia/Tokyo. The default is the server's."`
}

func (q AuditQuery) filter(project int64) (filter store.AuditFilter, zone *time.Location, err error) {
	if zone = time.Local; q.Zone != "" {
		if zone, err = time.LoadLocation(q.Zone); err != nil {
			return filter, nil, fault.New(fault.Invalid, "bad-request.zone", "zone is not the name of a time zone, such as Asia/Tokyo")
		}
	}
	period, err := audit.ParsePeriod(q.From, q.To, zone)
	return store.AuditFilter{Before: q.Before, Project: project, Record: q.Record, User: q.User, Action: q.Action, Period: period}, zone, err
}

// WholeLogQuery narrows the workspace's audit log.
type WholeLogQuery struct {
	Project int64 `query:"project" doc:"Only the entries of this project, which may have been erased."`
	AuditQuery
}

// ProjectLogQuery narrows a project's audit log.
type ProjectLogQuery struct {
	OfProject
	AuditQuery
}

// AuditFormat is the format of an exported log.
type AuditFormat struct {
	Format string `query:"format" enum:"jsonl,csv" default:"jsonl"`
}

type auditCheck struct {
	Checkpoints []string `json:"checkpoints,omitempty" maxItems:"10000" doc:"Earlier checkpoints, up to which the log must be unchanged."`
}

// logOf keeps the project 0, which does not exist, from standing for the whole log.
func logOf(in OfProject) int64 {
	if in.Project == store.WholeLog {
		return -1
	}
	return in.Project
}

func (s *Server) auditRoutes() {
	auditReads(s, "", "Read", s.Store.Audit)
	auditReads(s, "/search", "Search, a step at a time,", s.Store.SearchAudit)
	route(s, http.MethodGet, "/audit/export", "Download the workspace's audit log", func(ctx context.Context, actor store.Actor, in *struct {
		WholeLogQuery
		AuditFormat
	}) (*download, error) {
		return s.exportAudit(ctx, actor, store.WholeLog, in.Project, in.AuditQuery, in.Format)
	}, givesFile)
	route(s, http.MethodGet, "/projects/{project}/audit/export", "Download a project's audit log", func(ctx context.Context, actor store.Actor, in *struct {
		ProjectLogQuery
		AuditFormat
	}) (*download, error) {
		return s.exportAudit(ctx, actor, logOf(in.OfProject), 0, in.AuditQuery, in.Format)
	}, givesFile)
	route(s, http.MethodPost, "/audit/verify", "Check the workspace's audit log for tampering", func(ctx context.Context, actor store.Actor, in *struct{ Body auditCheck }) (*jsonBody[audit.Report], error) {
		return respond(s.Store.VerifyAudit(ctx, actor, store.WholeLog, in.Body.Checkpoints))
	})
	route(s, http.MethodPost, "/projects/{project}/audit/verify", "Check a project's audit log for tampering", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body auditCheck
	}) (*jsonBody[audit.Report], error) {
		return respond(s.Store.VerifyAudit(ctx, actor, logOf(in.OfProject), in.Body.Checkpoints))
	})
}

// auditReads adds a route for the workspace's log and one for a project's.
func auditReads[Out any](s *Server, path, verb string, read func(context.Context, store.Actor, int64, store.AuditFilter) (Out, error)) {
	answer := func(ctx context.Context, actor store.Actor, log, project int64, query AuditQuery) (*jsonBody[Out], error) {
		filter, _, err := query.filter(project)
		if err != nil {
			return nil, err
		}
		return respond(read(ctx, actor, log, filter))
	}
	route(s, http.MethodGet, "/audit"+path, verb+" the workspace's audit log", func(ctx context.Context, actor store.Actor, in *WholeLogQuery) (*jsonBody[Out], error) {
		return answer(ctx, actor, store.WholeLog, in.Project, in.AuditQuery)
	})
	route(s, http.MethodGet, "/projects/{project}/audit"+path, verb+" a project's audit log", func(ctx context.Context, actor store.Actor, in *ProjectLogQuery) (*jsonBody[Out], error) {
		return answer(ctx, actor, logOf(in.OfProject), 0, in.AuditQuery)
	})
}

// exportAudit sends the entries as it reads them, since a log may be larger than the server's disk.
func (s *Server) exportAudit(ctx context.Context, actor store.Actor, log, project int64, query AuditQuery, format string) (*download, error) {
	filter, zone, err := query.filter(project)
	if err != nil {
		return nil, err
	}
	export, err := s.Store.ExportAudit(ctx, actor, log, filter)
	if err != nil {
		return nil, err
	}
	newWriter := audit.NewJSONLines
	if format == "csv" {
		newWriter = func(w io.Writer) audit.Writer { return audit.NewCSV(w, zone) }
	}
	return &download{Body: func(answer huma.Context) {
		answer.SetHeader("Content-Type", fileType)
		answer.SetHeader("Content-Disposition", "attachment; filename=audit-"+s.Store.Now().In(zone).Format("20060102-150405")+"."+format)
		if _, err := export.Write(ctx, newWriter(answer.BodyWriter())); err != nil {
			_ = s.problemOf(ctx, err)   // Logs it.
			panic(http.ErrAbortHandler) // Cuts the connection, so that half a file cannot pass for a whole one.
		}
	}}, nil
}
