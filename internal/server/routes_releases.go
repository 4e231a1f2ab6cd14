package server

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"nanashi/internal/fault"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/manifest"
)

// OfRelease is exported so that huma sees the fields of a request that embeds it.
type OfRelease struct {
	OfProject
	Release int64 `path:"release"`
}

// ReleaseKey is for a release that is, or was, made with a key file.
type ReleaseKey struct {
	Key string `json:"key,omitempty" doc:"The content of a key file. It is used and never stored."`
}

// ReleaseChoices are those of making a release that repeating it has too.
type ReleaseChoices struct {
	ReleaseKey
	Language manifest.Language `json:"language,omitempty" enum:"ja,en" doc:"The language of the report. The default is that of most records."`
}

func (c ReleaseKey) key() (*replace.Key, error) {
	if c.Key == "" {
		return nil, nil
	}
	key, err := replace.ParseKey([]byte(c.Key))
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad-key", "%v", err)
	}
	return &key, nil
}

type makeReleaseRequest struct {
	OfProject
	Body struct {
		ReleaseChoices
		Unreviewed bool   `json:"unreviewed,omitempty" doc:"Also export pending records, which no person has checked."`
		NewKey     bool   `json:"newKey,omitempty" doc:"Give the release a key of its own, which finalising destroys."`
		Zone       string `json:"zone,omitempty" maxLength:"100" doc:"The time zone of the report, such as Asia/Tokyo. The default is the server's."`
	}
}

type repeatReleaseRequest struct {
	OfRelease
	Body struct {
		ReleaseChoices
		Finalise bool `json:"finalise,omitempty" doc:"Then destroy its own key, and have its papers say so."`
	}
}

type reportRequest struct {
	OfRelease
	Language manifest.Language `query:"language" enum:"ja,en" doc:"The default is that of most records."`
	Zone     string            `query:"zone" maxLength:"100" doc:"The time zone, such as Asia/Tokyo. The default is that in which the release was made."`
}

func releaseFile(id int64, extension string) string {
	return fmt.Sprintf("release-%d.%s", id, extension)
}

func (s *Server) releaseRoutes() {
	const releases, one = "/projects/{project}/releases", "/projects/{project}/releases/{release}"
	s.wayBackRoutes(one)
	s.taskRoutes()
	route(s, http.MethodGet, releases, "List the releases, newest first", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[[]store.Release], error) {
		return respond(s.Store.Releases(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, releases, "Make a release, and download it with its manifest and report as release-NUMBER.zip", func(ctx context.Context, actor store.Actor, in *makeReleaseRequest) (*download, error) {
		key, err := in.Body.key()
		if err != nil {
			return nil, err
		}
		options := release.Options{Unreviewed: in.Body.Unreviewed, Key: key, OwnKey: in.Body.NewKey, Language: in.Body.Language, Zone: in.Body.Zone}
		return newDownload(func(w io.Writer) (string, error) {
			made, err := s.Release.Make(ctx, actor, in.Project, options, &release.Download{To: w})
			if err != nil {
				return "", err
			}
			return releaseFile(made.Manifest.Release, "zip"), nil
		})
	}, givesFile)
	route(s, http.MethodPost, one+"/download", "Write a release again, and download it with its manifest and report", func(ctx context.Context, actor store.Actor, in *repeatReleaseRequest) (*download, error) {
		key, err := in.Body.key()
		if err != nil {
			return nil, err
		}
		return newDownload(func(w io.Writer) (string, error) {
			if in.Body.Finalise {
				return releaseFile(in.Release, "final.zip"), s.Release.RepeatAndFinalise(ctx, actor, in.Project, in.Release, in.Body.Language, &release.Download{To: w})
			}
			_, err := s.Release.Repeat(ctx, actor, in.Project, in.Release, key, in.Body.Language, &release.Download{To: w})
			return releaseFile(in.Release, "zip"), err
		})
	}, givesFile)
	route(s, http.MethodGet, one+"/report", "Download a release's printable report", func(ctx context.Context, actor store.Actor, in *reportRequest) (*download, error) {
		m, err := s.Store.Manifest(ctx, actor, in.Project, in.Release)
		if err != nil {
			return nil, err
		}
		return newDownload(func(w io.Writer) (string, error) {
			return releaseFile(in.Release, "html"), m.In(in.Zone).WriteReport(w, in.Language)
		})
	}, givesFile)
	route(s, http.MethodGet, one+"/manifest", "Get a release's manifest", func(ctx context.Context, actor store.Actor, in *OfRelease) (*jsonBody[*manifest.Manifest], error) {
		return respond(s.Store.Manifest(ctx, actor, in.Project, in.Release))
	})
	route(s, http.MethodPost, one+"/finalise", "Destroy a release's own key and the list of its records", func(ctx context.Context, actor store.Actor, in *OfRelease) (*struct{}, error) {
		return nil, s.Store.FinaliseRelease(ctx, actor, in.Project, in.Release)
	})
}
