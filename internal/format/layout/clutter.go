package layout

import "strings"

// ReleaseStem begins the names of a release's manifest, checksums and report.
const ReleaseStem = "nanashi-release"

// IsClutter reports whether a file is the system's, Office's or a release's paper, and so no data.
func IsClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" || IsFolderNote(name) || isJobNote(name) ||
		name == ReleaseStem+".json" || name == ReleaseStem+".html" || name == ReleaseStem+".sha256"
}

// IsFolderNote reports whether a file is one that macOS or Windows leaves in a folder that it shows.
func IsFolderNote(name string) bool {
	return name == ".DS_Store" || strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

// isJobNote reports whether a file is one that Spark leaves beside a table. _metadata holds its statistics.
func isJobNote(name string) bool {
	return name == "_SUCCESS" || name == "_metadata" || name == "_common_metadata" || strings.HasPrefix(name, "_committed_") || strings.HasPrefix(name, "_started_")
}
