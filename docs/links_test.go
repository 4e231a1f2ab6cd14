package docs

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/goldmark/ast"
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	broken, err := brokenLinks(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range broken {
		t.Error(link)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	broken, err := brokenLinks(fstest.MapFS{
		"a.md": {Data: []byte("# Top\n[1](sub/b.md#the-keep-rule) [2](sub/b.md#鍵-1) [3](sub) [4](https://example.org/x) `[5](code.md)`\n\n" +
			"| x |\n|---|\n| [6](gone.md) |\n\n[7](sub/b.md#gone) [8](#gone) ![9](gone.png)")},
		"sub/b.md": {Data: []byte("## The `keep` rule!\n## 鍵\n## 鍵\n[1](../a.md#top) [2](a.md)")},
	})
	want := []string{"a.md: gone.md", "a.md: sub/b.md#gone", "a.md: #gone", "a.md: gone.png", "sub/b.md: a.md"}
	if err != nil || !slices.Equal(broken, want) {
		t.Errorf("got %q, %v; want %q", broken, err, want)
	}
}

// brokenLinks lists the relative links and images whose file or heading does not exist.
func brokenLinks(files fs.FS) (broken []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "dist" || entry.Name() == "node_modules" || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".md":
			return nil
		}
		source, err := fs.ReadFile(files, name)
		for _, link := range parse(source).links() {
			if !leadsSomewhere(files, name, link) {
				broken = append(broken, name+": "+link)
			}
		}
		return err
	})
	return broken, err
}

func leadsSomewhere(files fs.FS, from, link string) bool {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return err == nil
	}
	target := from
	if address.Path != "" {
		target = path.Join(path.Dir(from), address.Path)
	}
	if address.Fragment == "" {
		_, err := fs.Stat(files, target)
		return err == nil
	}
	source, err := fs.ReadFile(files, target)
	return err == nil && slices.Contains(parse(source).anchors(), address.Fragment)
}

func (p page) links() (links []string) {
	walk(p.root, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.Link:
			links = append(links, string(n.Destination))
		case *ast.Image:
			links = append(links, string(n.Destination))
		}
	})
	return links
}

var notInAnchors = regexp.MustCompile(`[^\pL\pM\pN _-]`)

// anchors names the headings as GitHub does.
func (p page) anchors() (anchors []string) {
	seen := map[string]int{}
	walk(p.root, func(heading ast.Node) {
		if heading.Kind() != ast.KindHeading {
			return
		}
		var title []byte
		walk(heading, func(n ast.Node) {
			if words, ok := n.(*ast.Text); ok {
				title = append(title, words.Value(p.source)...)
			}
		})
		anchor := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(string(title)), ""), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor = fmt.Sprintf("%s-%d", anchor, seen[anchor]-1)
		}
		anchors = append(anchors, anchor)
	})
	return anchors
}
