package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
)

type membership struct {
	Name string     `json:"name"`
	Role store.Role `json:"role" doc:"reviewer, manager or admin."`
}

func (s *Server) memberRoutes() {
	route(s, http.MethodGet, "/projects/{project}/members", "List a project's members", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
	}) (*jsonBody[[]store.Member], error) {
		return respond(s.Store.Members(ctx, actor, in.Project))
	})
	route(s, http.MethodPut, "/projects/{project}/members", "Add a member or change their role", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		Body    membership
	}) (*struct{}, error) {
		return nil, s.Store.SetMember(ctx, actor, in.Project, in.Body.Name, in.Body.Role)
	})
	route(s, http.MethodDelete, "/projects/{project}/members/{user}", "Remove a member", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		User    int64 `path:"user"`
	}) (*struct{}, error) {
		return nil, s.Store.RemoveMember(ctx, actor, in.Project, in.User)
	})
}

// AuditQuery narrows the audit log. huma reads embedded parameters only from an exported type.
type AuditQuery struct {
	Before int64 `query:"before" doc:"The id of the last entry of the page before."`
	Record int64 `query:"record" doc:"Only the entries about this record."`
}

func (s *Server) auditRoutes() {
	route(s, http.MethodGet, "/audit", "Read the workspace's audit log", func(ctx context.Context, actor store.Actor, in *AuditQuery) (*jsonBody[[]store.AuditEntry], error) {
		return respond(s.Store.Audit(ctx, actor, store.AuditFilter(*in)))
	})
	route(s, http.MethodGet, "/projects/{project}/audit", "Read a project's audit log", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		AuditQuery
	}) (*jsonBody[[]store.AuditEntry], error) {
		return respond(s.Store.ProjectAudit(ctx, actor, in.Project, store.AuditFilter(in.AuditQuery)))
	})
}
