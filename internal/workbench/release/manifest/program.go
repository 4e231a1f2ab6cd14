package manifest

import "runtime/debug"

// Program names this program with the tag or commit that the Go tool stamped into it.
func Program() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "nanashi " + info.Main.Version
	}
	return "nanashi (devel)"
}
