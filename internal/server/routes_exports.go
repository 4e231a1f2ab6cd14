package server

import (
	"context"
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"nanashi/internal/format/output"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

type exportRequest struct {
	OfProject
	Unreviewed bool `query:"unreviewed" doc:"Also export pending records, which no person has checked."`
}

type readinessRequest struct {
	OfProject
	Unreviewed bool `query:"unreviewed" doc:"Also count pending records, which no person has checked."`
	Quick      bool `query:"quick" doc:"Answer with groupsPending if a group plan would need every record read."`
}

func (s *Server) exportRoutes() {
	route(s, http.MethodGet, "/projects/{project}/export/summary", "Count what an export would hold", func(ctx context.Context, actor store.Actor, in *exportRequest) (*jsonBody[release.Summary], error) {
		return respond(s.Release.Summarize(ctx, actor, in.Project, in.Unreviewed))
	})
	route(s, http.MethodGet, "/projects/{project}/export/readiness", "Say how ready a release is, but for the sweep", func(ctx context.Context, actor store.Actor, in *readinessRequest) (*jsonBody[release.Readiness], error) {
		return respond(s.Release.Readiness(ctx, actor, in.Project, in.Unreviewed, in.Quick))
	})
	route(s, http.MethodGet, "/projects/{project}/export", "Make a release, and download its one file or a zip of several", func(ctx context.Context, actor store.Actor, in *exportRequest) (*download, error) {
		return newDownload(func(w io.Writer) (string, error) {
			to := &release.Download{To: w}
			_, err := s.Release.Export(ctx, actor, in.Project, in.Unreviewed, to)
			return to.Name, err
		})
	}, givesFile)
	route(s, http.MethodGet, "/projects/{project}/labels", "Download the original text and its spans as doccano JSON Lines", func(ctx context.Context, actor store.Actor, in *OfProject) (*download, error) {
		return newDownload(func(w io.Writer) (string, error) {
			to := &release.Download{To: w}
			_, err := s.Release.ExportLabels(ctx, actor, in.Project, to)
			return to.Name, err
		})
	}, givesFile)
	route(s, http.MethodPost, "/projects/{project}/labels", "Import spans from the doccano JSON Lines in the body", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[release.LabelCounts], error) {
		return respond(s.Release.ImportLabels(ctx, actor, in.Project, exchangeOf(ctx).request.Body, ""))
	}, bodyLimit(release.MaxLabelBytes), takesFile)
}

type download = huma.StreamResponse

// newDownload has write make the whole file, and name it, before any is sent. So a
// failure is answered as one, a broken transfer falls short of its Content-Length,
// and a slow client holds no transaction open.
func newDownload(write func(io.Writer) (name string, err error)) (*download, error) {
	scratch, err := output.NewSealed()
	if err != nil {
		return nil, err
	}
	name, err := write(scratch)
	if err != nil {
		scratch.Discard()
		return nil, err
	}
	return &download{Body: func(ctx huma.Context) {
		defer scratch.Discard()
		ctx.SetHeader("Content-Type", fileType)
		ctx.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		ctx.SetHeader("Content-Length", strconv.FormatInt(scratch.Size(), 10))
		_, _ = io.Copy(ctx.BodyWriter(), scratch.Reader()) // net/http cuts a short answer off.
	}}, nil
}

const fileType = "application/octet-stream"

func fileContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{fileType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

// takesFile documents a route that reads a file from the request itself.
func takesFile(operation *huma.Operation) {
	operation.RequestBody = &huma.RequestBody{Content: fileContent()}
}

// givesFile documents a route that answers with a download.
func givesFile(operation *huma.Operation) {
	operation.Responses = map[string]*huma.Response{"200": {Description: "The file.", Content: fileContent()}}
}
