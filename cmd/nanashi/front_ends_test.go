package main

import (
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/alecthomas/kong"

	"nanashi"
	"nanashi/internal/replace"
)

// The second patient's note has the first one's name and number, where only the sweep finds them.
const wardNotes = `患者ID,氏名,受診日,記録
47120385,雲母坂 伊織,2024/04/01,2024年4月1日、雲母坂さんが来院。鈴木一郎氏が付き添い、一郎さんに説明した。
58203917,鷹見 静江,2024/04/03,伝票 47120385 と一緒に綴じた。メモ:雲母坂伊織分
47120385,雲母坂 伊織,2024/05/02,4/1より改善。92歳の母は札幌市在住。
`

var frontEndFiles = map[string]string{
	"ward.csv":             "病棟一覧(鷹見静江ほか),,,\n" + wardNotes,
	"later.tsv":            strings.ReplaceAll(strings.ReplaceAll(wardNotes, ",", "\t"), "2024", "2025"),
	"calls.jsonl":          `{"patient_id":"47120385","n":1,"note":"Call John Smith at 555-123-4567 on March 3, 2024."}` + "\n",
	"雲母坂/58203917_紹介状.txt": "ひだまり荘の鷹見さんを紹介します。Hb 12.3\n",
}

// written lists each file's path and content.
func (s *office) written(folder string) (files []string) {
	root := os.DirFS(filepath.Join(s.folder, folder))
	s.check(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(path, "nanashi-release") {
			return err
		}
		content, err := fs.ReadFile(root, path)
		files = append(files, path+"\n"+string(content))
		return err
	}))
	slices.Sort(files)
	return files
}

func TestEveryFrontEndWritesTheSameBytes(t *testing.T) {
	s := &office{T: t, folder: t.TempDir()}
	s.check(os.CopyFS(filepath.Join(s.folder, "in"), os.DirFS(filepath.Join("..", "..", "examples"))))
	s.check(os.Rename(filepath.Join(s.folder, "in", "ssmix2"), filepath.Join(s.folder, "storage")))
	s.check(os.RemoveAll(filepath.Join(s.folder, "in", "monthly"))) // It has a key file.
	for path, content := range frontEndFiles {
		s.write("in/"+path, content)
	}
	s.write("in/a.xlsx", s.zipped(plantedOffice["a.xlsx"], strings.NewReplacer(spellings("雲母坂", func(s string) string { return s })...)))
	s.write("names.txt", "ひだまり荘\n")
	t.Chdir(s.folder)
	// Commands run in this process, so that the tables which take no key draw the same secret.
	command := func(line string) {
		t.Helper()
		parsed, err := kong.Must(new(commands), parserOptions...).Parse(strings.Fields(line))
		s.check(err)
		cryptotest.SetGlobalRandom(t, 1)
		s.check(run(parsed))
	}
	command("key new site.key")
	key, err := nanashi.ParseKey([]byte(s.read("site.key")))
	s.check(err)

	for input, format := range map[string]string{"in": "", "storage": "ssmix2"} {
		t.Setenv("NANASHI_PROJECT", input)
		command("import " + input + " --fast --format=" + format)
		command("dict import identifiers names.txt")
		command("sweep mask --all --unreviewed --fast")
		for _, name := range replace.Names() {
			options := nanashi.Options{Fast: true, Identifiers: []nanashi.Term{{Term: "ひだまり荘"}}, Key: key}
			options.Table, err = nanashi.BuiltInTable(name)
			s.check(err)
			flags, out := " --fast --key site.key", input+"-"+name
			if replace.Standard(name).OneTimeKey() {
				flags, options.Key = " --fast", nil
			}
			command("anonymize " + input + " --identifiers names.txt --format=" + format + " --table " + name + " -o command/" + out + flags)

			command("table use " + name)
			if name == "tokumei" {
				command("rare clear --all --unreviewed")
			}
			command("export --unreviewed -o release/" + out + flags)

			engine, err := nanashi.New(options)
			s.check(err)
			cryptotest.SetGlobalRandom(t, 1)
			_, err = engine.AnonymizeFiles(t.Context(), nanashi.Input{Paths: []string{filepath.Join(s.folder, input)}, Format: format},
				nanashi.Output{Path: filepath.Join(s.folder, "library", out)})
			s.check(err)

			want := s.written("command/" + out)
			for _, front := range []string{"release/", "library/"} {
				got := s.written(front + out)
				if len(got) != len(want) || len(want) < 4 {
					t.Fatalf("%s%s has %d files, and the command wrote %d", front, out, len(got), len(want))
				}
				for i := range got {
					if got[i] != want[i] {
						t.Errorf("%s%s differs from the command's output:\n%.2000q\n%.2000q", front, out, got[i], want[i])
					}
				}
			}
		}
	}
	if ward := s.read("command/in-tags/ward.csv"); strings.Contains(ward, "雲母") || strings.Contains(ward, "47120385") {
		t.Errorf("another patient's name or number is left:\n%s", ward)
	}
}

func TestRecordsComeOutAsTheRowsOfAFile(t *testing.T) {
	engine, err := nanashi.New(nanashi.Options{Fast: true})
	s := &office{T: t}
	s.check(err)
	rows, err := csv.NewReader(strings.NewReader(wardNotes)).ReadAll()
	s.check(err)
	var records []nanashi.Record
	for _, row := range rows[1:] {
		records = append(records, nanashi.Record{Subject: row[0], Text: row[3],
			Known: []nanashi.Term{{Term: row[0], Label: nanashi.ID}, {Term: row[1]}, {Term: row[2], Label: nanashi.Date}}})
	}
	results, err := engine.AnonymizeRecords(t.Context(), records)
	s.check(err)
	var file strings.Builder
	_, err = engine.AnonymizeFiles(t.Context(), nanashi.Input{Reader: strings.NewReader(wardNotes), Format: "csv"}, nanashi.Output{Writer: &file})
	s.check(err)
	rows, err = csv.NewReader(strings.NewReader(file.String())).ReadAll()
	s.check(err)
	for i, row := range rows[1:] {
		if results[i].Text != row[3] || len(results[i].Replacements) == 0 {
			t.Errorf("got %q, and the file has %q", results[i].Text, row[3])
		}
	}
}
