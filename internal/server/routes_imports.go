package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/ingest"
)

type importsCall struct {
	Project int64 `path:"project"`
}

type uploadCall struct {
	Project int64 `path:"project"`
	Upload  int64 `path:"upload"`
}

type uploadPreviewCall struct {
	Project int64 `path:"project"`
	Upload  int64 `path:"upload"`
	Body    ingest.PreviewOrder
}

type uploadReceipt struct {
	ID int64 `json:"id"`
}

func (s *Server) uploadRoutes() {
	const multipartOverhead = 1 << 20
	route(s, http.MethodPost, "/projects/{project}/uploads", "Upload a file to be imported", s.upload,
		bodyLimit(store.MaxUploadBytes+multipartOverhead), describeUpload)
	route(s, http.MethodDelete, "/projects/{project}/uploads/{upload}", "Delete an upload",
		func(ctx context.Context, actor store.Actor, in *uploadCall) (*struct{}, error) {
			return nil, s.Store.DeleteUpload(ctx, actor, in.Project, in.Upload)
		})
	route(s, http.MethodPost, "/projects/{project}/uploads/{upload}/preview", "Show how an upload would be read",
		func(ctx context.Context, actor store.Actor, in *uploadPreviewCall) (*jsonBody[ingest.UploadPreview], error) {
			return respond(s.Ingest.Preview(ctx, actor, in.Project, in.Upload, in.Body))
		})
}

func describeUpload(operation *huma.Operation) {
	operation.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: &huma.Schema{
		Type: huma.TypeObject, Properties: map[string]*huma.Schema{"file": {Type: huma.TypeString, Format: "binary"}},
	}}}}
}

// upload streams the file into the database. A parsed form would leave a copy in a temporary folder.
func (s *Server) upload(ctx context.Context, actor store.Actor, in *importsCall) (*jsonBody[uploadReceipt], error) {
	if err := s.Store.Require(ctx, actor, in.Project, store.Manager); err != nil {
		return nil, err
	}
	name, content, err := uploadedFile(exchangeOf(ctx).request)
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad-upload", `send a multipart form whose first part is "file", with a file name`)
	}
	id, err := s.Store.AddUpload(ctx, actor, in.Project, name, content)
	return respond(uploadReceipt{id}, err)
}

// uploadedFile keeps the folders in a file's name, which tell text files of one
// name apart, but none that leads upwards.
func uploadedFile(r *http.Request) (name string, content io.Reader, err error) {
	const longestName = 1024
	form, err := r.MultipartReader()
	if err != nil {
		return "", nil, err
	}
	part, err := form.NextPart()
	if err != nil {
		return "", nil, err
	}
	_, parameters, err := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	name = strings.NewReplacer(`\`, "/", "\x00", "").Replace(strings.ToValidUTF8(parameters["filename"], "_"))
	if name = path.Clean("/" + name)[1:]; err != nil || part.FormName() != "file" || name == "" || len(name) > longestName {
		return "", nil, errors.New("not a file")
	}
	return name, part, nil
}

type startImportCall struct {
	Project int64 `path:"project"`
	Body    ingest.Order
}

// OfImport is exported so that huma sees the fields of a request that embeds it.
type OfImport struct {
	OfProject
	Import int64 `path:"import"`
}

type undoImportCall struct {
	OfImport
	DiscardReviews bool `query:"discardReviews"`
}

type columnChange struct {
	Header    string           `json:"header"`
	Treatment record.Treatment `json:"treatment"`
}

func (c columnChange) rules() (column.Rules, error) {
	return ingest.Settings{Columns: map[string]record.Treatment{c.Header: c.Treatment}}.Rules()
}

type changeColumnCall struct {
	Project int64 `path:"project"`
	Body    columnChange
}

type columnChanged struct {
	Reopened int `json:"reopened"`
}

func (s *Server) importRoutes() {
	route(s, http.MethodPost, "/projects/{project}/imports", "Import uploads",
		func(ctx context.Context, actor store.Actor, in *startImportCall) (*jsonBody[store.Import], error) {
			return respond(s.Ingest.ImportUploads(ctx, actor, in.Project, in.Body))
		})
	route(s, http.MethodPost, "/projects/{project}/imports/survey", "List the files that an import would read, and those that it could not",
		func(ctx context.Context, actor store.Actor, in *startImportCall) (*jsonBody[ingest.Survey], error) {
			return respond(s.Ingest.Survey(ctx, actor, in.Project, in.Body))
		})
	route(s, http.MethodGet, "/projects/{project}/imports", "List the imports",
		func(ctx context.Context, actor store.Actor, in *importsCall) (*jsonBody[[]store.Import], error) {
			return respond(s.Store.Imports(ctx, actor, in.Project))
		})
	route(s, http.MethodGet, "/projects/{project}/imports/{import}/undo", "Count what undoing an import would remove",
		func(ctx context.Context, actor store.Actor, in *OfImport) (*jsonBody[store.Undoing], error) {
			return respond(s.Store.PreviewUndo(ctx, actor, in.Project, in.Import))
		})
	route(s, http.MethodDelete, "/projects/{project}/imports/{import}", "Undo an import",
		func(ctx context.Context, actor store.Actor, in *undoImportCall) (*struct{}, error) {
			_, err := s.Release.UndoImport(ctx, actor, in.Project, in.Import, in.DiscardReviews)
			return nil, err
		})
	route(s, http.MethodGet, "/projects/{project}/columns", "List the columns and their treatments",
		func(ctx context.Context, actor store.Actor, in *importsCall) (*jsonBody[[]column.Column], error) {
			return respond(s.Store.Columns(ctx, actor, in.Project))
		})
	route(s, http.MethodPost, "/projects/{project}/columns/preview", "Count what a change of treatment would expose or reopen",
		func(ctx context.Context, actor store.Actor, in *changeColumnCall) (*jsonBody[store.ColumnEffect], error) {
			rules, err := in.Body.rules()
			if err = cmp.Or(s.Store.Require(ctx, actor, in.Project, store.Manager), err); err != nil {
				return nil, err
			}
			return respond(s.Store.PreviewColumns(ctx, actor, in.Project, rules))
		})
	route(s, http.MethodPut, "/projects/{project}/columns", "Change a column's treatment",
		func(ctx context.Context, actor store.Actor, in *changeColumnCall) (*jsonBody[columnChanged], error) {
			rules, err := in.Body.rules()
			if err = cmp.Or(s.Store.Require(ctx, actor, in.Project, store.Manager), err); err != nil {
				return nil, err
			}
			reopened, err := s.Release.ChangeColumns(ctx, actor, in.Project, rules)
			return respond(columnChanged{reopened}, err)
		})
}
