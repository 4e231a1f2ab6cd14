// Package lang holds what Japanese and English say: titles, eras, places, captions and
// units. Its word lists are the files in lists, where each begins with its [name]. In
// them, _ stands for a space, @name for another list, and // begins a line of comment.
package lang

import (
	"embed"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
)

//go:embed lists/*.txt
var files embed.FS

var lists = func() map[string][]string {
	lists := placeLists()
	maps.Copy(lists, eraLists())
	paths, _ := fs.Glob(files, "lists/*.txt") // The files are embedded.
	for _, path := range paths {
		content, _ := files.ReadFile(path)
		var name string
		for line := range strings.Lines(string(content)) {
			switch line = strings.TrimSpace(line); {
			case strings.HasPrefix(line, "//"):
			case strings.HasPrefix(line, "["):
				if name = strings.Trim(line, "[]"); lists[name] != nil {
					panic("lang: two lists are called " + name)
				}
			default:
				lists[name] = append(lists[name], strings.Fields(line)...)
			}
		}
	}
	return lists
}()

// Words returns a list in its own order. Asking for one that does not exist is a bug.
func Words(name string) (words []string) {
	if lists[name] == nil {
		panic("lang: there is no list " + name)
	}
	for _, word := range lists[name] {
		if other, ok := strings.CutPrefix(word, "@"); ok && other != "" {
			words = append(words, Words(other)...)
		} else {
			words = append(words, strings.ReplaceAll(word, "_", " "))
		}
	}
	return words
}

// AnyOf returns a regular expression for any word of a list, the longest first.
func AnyOf(name string) string {
	words := Words(name)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	return "(?:" + strings.Join(words, "|") + ")"
}

var nameEndings = Words("name-endings")

// CutTitle cuts an honorific or a job's title off the end of a Japanese name.
func CutTitle(word string) (name, title string) {
	for _, title := range nameEndings {
		if name, ok := strings.CutSuffix(word, title); ok {
			return name, title
		}
	}
	return word, ""
}
