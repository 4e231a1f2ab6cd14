package server

import (
	"context"
	"io"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

type releaseMappingRequest struct {
	OfRelease
	Body ReleaseKey
}

type lookUpRequest struct {
	OfRelease
	Body struct {
		ReleaseKey
		Token string `json:"token" maxLength:"200" doc:"The token of an ID column, such as [ID-000012] or ID000012."`
	}
}

func (s *Server) wayBackRoutes(one string) {
	route(s, http.MethodPost, one+"/mapping", "Download a release's mapping, which holds the originals", func(ctx context.Context, actor store.Actor, in *releaseMappingRequest) (*download, error) {
		key, err := in.Body.key()
		if err != nil {
			return nil, err
		}
		return newDownload(func(w io.Writer) (string, error) {
			return releaseFile(in.Release, "mapping.csv"), s.Release.Mapping(ctx, actor, in.Project, in.Release, key, w)
		})
	}, givesFile)
	route(s, http.MethodPost, one+"/look-up", "Find the ID behind a token of a release", func(ctx context.Context, actor store.Actor, in *lookUpRequest) (*jsonBody[release.Origin], error) {
		key, err := in.Body.key()
		if err != nil {
			return nil, err
		}
		return respond(s.Release.LookUp(ctx, actor, in.Project, in.Release, key, in.Body.Token))
	})
}
