package server

import (
	"context"
	"io"
	"net/http"

	"nanashi/internal/store"
)

// taskRoutes are for a client that does not wait for a release, as a page that may be closed.
func (s *Server) taskRoutes() {
	const task, zip = "/projects/{project}/release-task", "/projects/{project}/releases/{release}/zip"
	route(s, http.MethodGet, "/projects/{project}/outlook", "Say what waits in a project, for the caller's role", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[store.Outlook], error) {
		return respond(s.Release.Outlook(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, task, "Start to make a release in the background", func(ctx context.Context, actor store.Actor, in *makeReleaseRequest) (*jsonBody[store.Task], error) {
		key, err := in.Body.key()
		if err != nil {
			return nil, err
		}
		return respond(s.Release.StartRelease(ctx, actor, in.Project, store.TaskChoices{Unreviewed: in.Body.Unreviewed, OwnKey: in.Body.NewKey, Language: in.Body.Language, Zone: in.Body.Zone}, key))
	})
	route(s, http.MethodGet, task, "Say how far the release in the background has come", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[store.Task], error) {
		return respond(s.Store.Task(ctx, actor, in.Project, store.MakingRelease))
	})
	route(s, http.MethodGet, zip, "Download a release that was made in the background", func(ctx context.Context, actor store.Actor, in *OfRelease) (*download, error) {
		return newDownload(func(w io.Writer) (string, error) {
			return releaseFile(in.Release, "zip"), s.Store.CollectZip(ctx, actor, in.Project, in.Release, w)
		})
	}, givesFile)
	route(s, http.MethodDelete, zip, "Delete the server's copy of a release that has been downloaded", func(ctx context.Context, actor store.Actor, in *OfRelease) (*struct{}, error) {
		return nil, s.Store.DeleteZip(ctx, actor, in.Project, in.Release)
	})
}
