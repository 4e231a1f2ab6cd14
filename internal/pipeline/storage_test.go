package pipeline

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/replace"
)

const exampleStorage = "../../examples/ssmix2"

// anonymizeStorage returns the decoded content of the output by path.
func anonymizeStorage(t *testing.T, root, namedFormat string, table *replace.Table) (map[string]string, Summary) {
	t.Helper()
	out := t.TempDir()
	in := Input{Paths: []string{root}, Format: namedFormat, Jobs: 2}
	summary, err := Anonymize(t.Context(), NewTools(detect.Options{}, table), in, Output{Path: out})
	written := map[string]string{}
	err = errors.Join(err, fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(os.DirFS(out), name)
		if err == nil {
			written[name], err = japanese.ISO2022JP.NewDecoder().String(string(content))
		}
		return err
	}))
	if err != nil {
		t.Fatal(err)
	}
	return written, summary
}

// storageWith copies the example and adds files to it.
func storageWith(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	err := os.CopyFS(root, os.DirFS(exampleStorage))
	for name, content := range files {
		name = filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestAStorageIsRebuiltWithoutIdentifiers(t *testing.T) {
	identifiers := regexp.MustCompile(`47120385|58203917|66120(4958|5377)|8830142|20240312|19610412|19480923|真壁|千景|マカベ|五十嵐|日出本|柏木|ツムギ|鵜飼|鷺沼|7315|4826`)
	for _, name := range replace.Names() {
		source, _ := replace.Source(name)
		table, err := replace.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		written, summary := anonymizeStorage(t, exampleStorage, "ssmix2", table)
		if len(written) != 4 || summary.Files != 4 || len(summary.Failures) > 0 {
			t.Fatalf("%s: %d files, summary = %+v", name, len(written), summary)
		}
		all := ""
		for place, message := range written {
			all += place + "\n" + message
			parts := strings.Split(path.Base(place), "_")
			id, date, order, stamp := parts[0], parts[1], parts[3], parts[4]
			if want := path.Join(id[:3], id[3:6], id, date, parts[2]); path.Dir(place) != want {
				t.Errorf("%s: %s is not in %s", name, place, want)
			}
			// A path fills up the dates that a table cuts.
			digits := map[string]int{"shift": 14, "year-month": 6, "year": 4}[table.TypedDateOperation()]
			if !strings.HasSuffix("0101000000", stamp[digits:14]) {
				t.Errorf("%s: %s tells more than its message", name, place)
			}
			agreeing := []string{"PID|0001||" + id + "|", "|" + stamp[:digits] + "|"}
			if date != "-" {
				agreeing = append(agreeing, "|"+order+"|", "|"+date[:min(digits, len(date))])
			}
			for _, want := range agreeing {
				if !strings.Contains(message, want) {
					t.Errorf("%s: %s lacks %s", name, place, want)
				}
			}
			if strings.HasPrefix(stamp, "20240311") && parts[2] != "OMP-01" {
				t.Errorf("%s: the date of %s is not shifted", name, place)
			}
		}
		if found := identifiers.FindAllString(all, -1); found != nil {
			t.Errorf("%s leaves %v", name, found)
		}
		for _, want := range []string{"_-_ADT-00_999999999999999_", "_01_2\n", "2A010000001930901^白血球数^JC10||12300|", "103299401^アムロジピン錠5mg^HOT9"} {
			if !strings.Contains(all, want) {
				t.Errorf("%s loses %s", name, want)
			}
		}
	}
}

func TestWhatIsNotOfTheStorageIsLeftOutAndListedBriefly(t *testing.T) {
	const broken = "004/712/0047120385/-/ADT-01/0047120385_-_ADT-01_1_20240311091502123_-_1"
	others := map[string]string{broken: "真壁", "SSMIXIDX": "0047120385", "TR_20240311.DAT": "真壁", ".DS_Store": ""}
	for i := range 100 {
		others[fmt.Sprintf("extended/0047120385/%d.txt", i)] = "真壁"
	}
	written, summary := anonymizeStorage(t, storageWith(t, others), "ssmix2", tags(t))
	listing := fmt.Sprint(summary.Failures)
	if len(written) != 4 || len(summary.Failures) != 22 {
		t.Fatalf("%d files, failures = %s", len(written), listing)
	}
	for _, want := range []string{broken, "SSMIXIDX", "TR_20240311.DAT", "82 more files"} {
		if !strings.Contains(listing, want) {
			t.Errorf("%s is not in %s", want, listing)
		}
	}
}

func TestAStorageIsRefusedUnlessDeclared(t *testing.T) {
	root := storageWith(t, map[string]string{"0-index": "0047120385", "SSMIXIDX": "0047120385"})
	for _, namedFormat := range []string{"", "text", "hl7"} {
		written, summary := anonymizeStorage(t, root, namedFormat, tags(t))
		if len(written) > 0 || len(summary.Failures) != 1 || !errors.Is(summary.Failures[0].Err, format.ErrStorage) {
			t.Errorf("format %q: %d files, failures = %v", namedFormat, len(written), summary.Failures)
		}
	}
	single, _ := filepath.Glob(exampleStorage + "/*/*/*/-/*/*")
	if written, summary := anonymizeStorage(t, single[0], "", tags(t)); len(written) > 0 || !errors.Is(summary.Failures[0].Err, format.ErrStorage) {
		t.Errorf("a single file: %d files, failures = %v", len(written), summary.Failures)
	}
}

func TestAZippedStorageIsRead(t *testing.T) {
	var content bytes.Buffer
	archive, name := zip.NewWriter(&content), filepath.Join(t.TempDir(), "root.zip")
	if err := errors.Join(archive.AddFS(os.DirFS(exampleStorage)), archive.Close(), os.WriteFile(name, content.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	if written, summary := anonymizeStorage(t, name, "ssmix2", tags(t)); len(written) != 4 || len(summary.Failures) > 0 {
		t.Errorf("%d files, failures = %v", len(written), summary.Failures)
	}
}
