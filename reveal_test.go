package nanashi_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nanashi"
)

// waysBack has the tables that a mapping can undo.
var waysBack = []string{"tags", "letters", "roles", "surrogate", "days"}

func mappedEngine(t *testing.T, name string) *nanashi.Engine {
	t.Helper()
	table, err := nanashi.BuiltInTable(name)
	if name == "days" {
		table, err = nanashi.ParseTable("[labels]\nDATE = \"days\"\n")
	}
	secret, readErr := os.ReadFile("examples/monthly/practice.key")
	key, keyErr := nanashi.ParseKey(secret)
	if err := errors.Join(err, readErr, keyErr); err != nil {
		t.Fatal(err)
	}
	engine, err := nanashi.New(nanashi.Options{Table: table, Key: key, Fast: true, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// A visit is a row of an extract, and what each sort of table lets come back of it.
type visit struct{ written, inFull, coarse [4]string }

func inventVisits(seed uint64, n int) (visits []visit) {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The same rows every time.
	patients := [][2]string{{"山田", "太郎"}, {"佐々木", "美咲"}, {"高橋", "健一"}, {"渡辺", "陽子"}, {"中村", "大輔"}}
	doctors, hospitals := strings.Fields("梶浦 鵜飼 篠原"), strings.Fields("青葉台病院 月見クリニック 北浜診療所")
	for i := range n {
		p := random.IntN(len(patients))
		surname, full := patients[p][0], patients[p][0]+" "+patients[p][1]
		day := time.Date(2023, 1, 1+9*i+random.IntN(9), 0, 0, 0, 0, time.UTC)
		next := day.AddDate(0, 0, 1+random.IntN(60))
		doctor, hospital := doctors[random.IntN(len(doctors))], hospitals[random.IntN(len(hospitals))]
		finding := []string{"血圧128/76。", "ビタミンAを処方。", "MMT 4/5。", "3日間の発熱。"}[random.IntN(4)]
		row := func(mention, columnLayout, textLayout string) [4]string {
			return [4]string{fmt.Sprint(70012340 + p), full, day.Format(columnLayout),
				fmt.Sprintf("%sさんは%sから紹介。%s%s医師が説明し、%sに再診。", mention, hospital, finding, doctor, next.Format(textLayout))}
		}
		visits = append(visits, visit{row(surname, "2006/01/02", "2006年1月2日"), row(full, "2006/01/02", "2006年1月2日"), row(full, "2006/01", "2006年1月")})
	}
	return visits
}

func extract(format string, visits []visit, cells func(visit) [4]string) string {
	separator := map[string]string{"csv": ",", "tsv": "\t"}[format]
	var file strings.Builder
	if separator != "" {
		file.WriteString(strings.Join([]string{"患者ID", "氏名", "受診日", "経過記録"}, separator) + "\n")
	}
	for _, v := range visits {
		c := cells(v)
		line := strings.Join(c[:], separator)
		if separator == "" {
			note, _ := json.Marshal(c[3])
			line = fmt.Sprintf(`{"患者ID":%q,"氏名":%q,"受診日":%q,"経過記録":%s}`, c[0], c[1], c[2], note)
		}
		file.WriteString(line + "\n")
	}
	return file.String()
}

func asWritten(v visit) [4]string { return v.written }

func anonymizeExtract(t *testing.T, e *nanashi.Engine, m *nanashi.Mapping, format, file string) string {
	t.Helper()
	var out strings.Builder
	if _, err := e.WithMapping(m).AnonymizeFiles(t.Context(), nanashi.Input{Reader: strings.NewReader(file), Format: format}, nanashi.Output{Writer: &out}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sameLines(t *testing.T, what, got, want string) {
	t.Helper()
	lines := strings.Split(got, "\n")
	for i, line := range strings.Split(want, "\n") {
		if i >= len(lines) || lines[i] != line {
			t.Fatalf("%s, line %d:\n got %s\nwant %s", what, i+1, lines[min(i, len(lines)-1)], line)
		}
	}
}

func TestRevealUndoesAnonymize(t *testing.T) {
	for _, table := range waysBack {
		t.Run(table, func(t *testing.T) {
			engine := mappedEngine(t, table)
			for seed, format := range []string{"csv", "tsv", "jsonl"} {
				visits, m := inventVisits(uint64(seed), 30), nanashi.NewMapping(nil) //nolint:gosec // An index.
				hidden := anonymizeExtract(t, engine, m, format, extract(format, visits, asWritten))
				var out strings.Builder
				summary, err := nanashi.RevealFiles(t.Context(), m, "", nanashi.Input{Reader: strings.NewReader(hidden), Format: format}, nanashi.Output{Writer: &out})
				if err != nil || len(summary.Unplaced) > 0 {
					t.Fatalf("%s: %v, %+v", format, err, summary.Unplaced)
				}
				want := extract(format, visits, func(v visit) [4]string {
					switch table {
					case "surrogate":
						return v.written
					case "letters":
						return v.coarse
					}
					return v.inFull
				})
				sameLines(t, format, out.String(), want)
			}
		})
	}
}

func TestRevealUndoesAnonymizeInEveryFormat(t *testing.T) {
	for _, table := range []string{"tags", "surrogate"} {
		engine := mappedEngine(t, table)
		for name, want := range map[string][]string{
			"result.hl7":       {"|Thackeray^Imogen^Ruth^^Ms^^L||19720811|", "|51877^Okonkwo^Desmond^^^Dr", "|20240502141500-0500|"},
			"fhir/bundle.json": {`"family": "真壁"`, `"family": "マカベ"`, "https://fhir.shiomidai.example.jp/r4/Patient/pt-48201937", "2024-03-15T09:30:00+09:00"},
			"patients.json":    {`"1958-04-12"`, "090-0000-1234"},
		} {
			m, hidden := nanashi.NewMapping(nil), filepath.Join(t.TempDir(), filepath.Base(name))
			_, err := engine.WithMapping(m).AnonymizeFiles(t.Context(), nanashi.Input{Paths: []string{"examples/" + name}}, nanashi.Output{Path: hidden})
			var out strings.Builder
			summary, revealErr := nanashi.RevealFiles(t.Context(), m, "", nanashi.Input{Paths: []string{hidden}}, nanashi.Output{Writer: &out})
			if err := errors.Join(err, revealErr); err != nil || len(summary.Unplaced) > 0 {
				t.Fatalf("%s under %s: %v, %+v", name, table, err, summary.Unplaced)
			}
			original, _ := os.ReadFile("examples/" + name)
			for line := range strings.Lines(string(original)) {
				if strings.Contains(line, `"urn:`) {
					want = append(want, line)
				}
			}
			for _, part := range want {
				if !strings.Contains(out.String(), part) {
					t.Errorf("%s under %s lacks %s", name, table, part)
				}
			}
		}
	}
}

func TestTwoRunsWithOneMappingEqualOneRun(t *testing.T) {
	for _, table := range waysBack {
		t.Run(table, func(t *testing.T) {
			engine := mappedEngine(t, table)
			for seed := range 4 {
				visits, cut := inventVisits(uint64(seed), 24), 2+6*seed //nolint:gosec // An index.
				run := func(m *nanashi.Mapping, visits []visit) string {
					return anonymizeExtract(t, engine, m, "jsonl", extract("jsonl", visits, asWritten))
				}
				continued := nanashi.NewMapping(nil)
				sameLines(t, fmt.Sprint("seed ", seed), run(continued, visits[:cut])+run(continued, visits[cut:]), run(nanashi.NewMapping(nil), visits))
			}
		})
	}
}

func TestAMappingIsLockedAndOutlastsAFailedRun(t *testing.T) {
	path, engine := filepath.Join(t.TempDir(), "mapping.csv"), mappedEngine(t, "tags")
	anonymizeExtract(t, engine, nanashi.MappingFile(path), "csv", extract("csv", inventVisits(1, 3), asWritten))
	before, _ := os.ReadFile(path)
	if !bytes.HasPrefix(before, []byte("\uFEFFsubject,label,original,replacement,")) {
		t.Error("Excel would not know the encoding")
	}
	engine = engine.WithMapping(nanashi.MappingFile(path))

	other, err := nanashi.MappingFile(path).Begin()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Anonymize(t.Context(), "梶浦先生"); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("beside another run: %v", err)
	}
	other.End()

	broken := extract("csv", inventVisits(2, 9), asWritten) + "\xff\xfe\xfa\n"
	if _, err := engine.AnonymizeFiles(t.Context(), nanashi.Input{Reader: strings.NewReader(broken), Format: "csv"}, nanashi.Output{Writer: new(bytes.Buffer)}); err == nil {
		t.Error("a garbled file passed")
	}
	after, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(after, before) || len(files) != 2 {
		t.Errorf("the mapping has changed, or there is more than it and its lock: %v", files)
	}
}

func TestAMappingKeepsFormulasAsText(t *testing.T) {
	m, known := nanashi.NewMapping(nil), []nanashi.Term{{Term: "+81-90-0000-1234", Label: nanashi.Phone}, {Term: "=SUM(A1)"}}
	if _, err := mappedEngine(t, "tags").WithMapping(m).AnonymizeRecords(t.Context(), []nanashi.Record{{Subject: "@1", Known: known}}); err != nil {
		t.Fatal(err)
	}
	if file := string(m.Bytes()); !strings.Contains(file, "\n'@1,PHONE,'+81-") || !strings.Contains(file, ",'=SUM(A1),") {
		t.Error(file)
	}
	if got, err := nanashi.Reveal(t.Context(), m, "@1", "[PHONE1]"); err != nil || got.Text != known[0].Term {
		t.Errorf("%q, %v", got.Text, err)
	}
}

func TestARowThatExcelChangedIsRefusedByItsLine(t *testing.T) {
	m, engine := nanashi.NewMapping(nil), mappedEngine(t, "tags")
	anonymizeExtract(t, engine, m, "csv", "患者ID,氏名\n00481516,真壁 千景\n")
	changed := nanashi.NewMapping(bytes.Replace(m.Bytes(), []byte("00481516,NAME"), []byte("481516,NAME"), 1))
	_, revealErr := nanashi.Reveal(t.Context(), changed, "", "[氏名1]")
	_, continueErr := engine.WithMapping(changed).Anonymize(t.Context(), "発熱")
	for _, err := range []error{revealErr, continueErr} {
		if err == nil || !strings.HasPrefix(err.Error(), "line 3 of the mapping") {
			t.Error(err)
		}
	}
}

func TestStandardsForbidTheWayBack(t *testing.T) {
	for _, name := range []string{"tokumei", "safe-harbor", "kamei"} {
		table, _ := nanashi.BuiltInTable(name)
		engine, _ := nanashi.New(nanashi.Options{Table: table, Fast: true})
		m := nanashi.NewMapping(nil)
		_, err := engine.WithMapping(m).Anonymize(t.Context(), "梶浦先生")
		if name == "kamei" && err == nil {
			_, err = nanashi.Reveal(t.Context(), m, "", "[氏名1]")
		} else if len(m.Bytes()) > 0 {
			t.Errorf("%s kept a mapping", name)
		}
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
