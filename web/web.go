// Package web holds the browser interface. The bundle in dist is committed, so
// that building nanashi needs no Node.js. After a change to src, static or the
// API, run "npm ci" here once, then "go generate ./web".
package web

import (
	"embed"
	"io/fs"
)

//go:generate node openapi/generate.js
//go:generate go run ./bundle

//go:embed dist
var dist embed.FS

// Files holds index.html and what it loads. fs.Sub fails only on a malformed name.
var Files, _ = fs.Sub(dist, "dist")
