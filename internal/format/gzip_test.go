package format_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"nanashi/internal/format"
)

func gzipped(t *testing.T, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Name, w.Comment = "Makabe.csv", "Makabe"
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return packed.String()
}

func TestGzipComesBackGzippedWithoutItsHeader(t *testing.T) {
	// Two members, as appending to a file makes; and a file that a browser has unpacked.
	for _, content := range []string{gzipped(t, "name,n\n") + gzipped(t, "Makabe,1\n"), "name,n\nMakabe,1\n"} {
		r, err := gzip.NewReader(strings.NewReader(read(t, "a.CSV.GZ", content).replace("Makabe", "X").write(t)))
		must(t, err)
		plain, err := io.ReadAll(r)
		must(t, err)
		equal(t, r.Name+r.Comment+string(plain), "name,n\nX,1\n")
	}
}

func TestGzipRefusals(t *testing.T) {
	whole := gzipped(t, strings.Repeat("a,b\n", 100))
	for _, c := range []struct{ name, content, want string }{
		{"a.csv.gz", whole[:len(whole)-3], "damaged"},
		{"a.tar.gz", whole, "unpack"},
		{"a.csv.gz.gz", gzipped(t, whole), "unpack"},
		{"a.csv.gz", gzipped(t, whole), "gzip"},
		{"a.parquet.gz", strings.Repeat(gzipped(t, strings.Repeat("a", 1<<20)), 34), "200 times"},
	} {
		_, err := tryRead(c.name, strings.NewReader(c.content), format.Options{})
		refused(t, err, c.want)
	}
}
