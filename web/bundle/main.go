// Bundle builds dist from src and static. "go generate ./web" runs it.
package main

import (
	"os"

	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	result := api.Build(api.BuildOptions{
		EntryPointsAdvanced: []api.EntryPoint{
			{InputPath: "src/main.tsx", OutputPath: "app"},
			{InputPath: "static/index.html", OutputPath: "index"},
			{InputPath: "static/icon.svg", OutputPath: "icon"},
			{InputPath: "node_modules/preact/LICENSE", OutputPath: "preact-license"},
		},
		Loader: map[string]api.Loader{".html": api.LoaderCopy, ".svg": api.LoaderCopy, "": api.LoaderCopy},
		Engines: []api.Engine{
			{Name: api.EngineChrome, Version: "111"},
			{Name: api.EngineFirefox, Version: "115"},
			{Name: api.EngineSafari, Version: "16.4"},
		},
		Banner:            map[string]string{"js": "/*! Includes Preact (MIT): see preact-license. */"},
		Format:            api.FormatESModule,
		Charset:           api.CharsetUTF8,
		Bundle:            true,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		Outdir:            "dist",
		Write:             true,
		LogLevel:          api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		os.Exit(1)
	}
}
