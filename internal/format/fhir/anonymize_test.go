package fhir_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
)

const (
	identifiers = `真壁 壁 千景 マカベ チカゲ 鵜飼 宗一郎 梶浦 柏木 久留島 澪 Thack Odile Wren kajiura kashiwagi chikage shiomidai ward7east
		汐見台 桐ヶ丘 235-0022 555-0172 5555-0148 48201937 5530812 5530977 1419990027 D77031 はまかぜ 660418 浜風 SN884213
		04599900012345 7c1e52aa 1958-11-23 1971-06-09 1984-02-17 35.409 139.612 %E7%9C%9F %PDF JFIF`
	clinical = `7.10 4548-4 A1c/Hemoglobin.total E06.3 橋本病 3962002F2027 メトグルコ錠250mg メトホルミン 500mg 朝夕食後 1回で終了 0.30 warfarin`
)

var data = regexp.MustCompile(`"data": ?"([^"]*)"`)

// everything returns the paths, bytes and decoded attachments of a folder.
func everything(t *testing.T, folder string) string {
	t.Helper()
	var all strings.Builder
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		all.WriteString(path + string(content))
		for _, match := range data.FindAllSubmatch(content, -1) {
			decoded, _ := base64.StdEncoding.DecodeString(string(match[1]))
			text, _ := japanese.ShiftJIS.NewDecoder().Bytes(decoded)
			all.Write(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestANameWithDigitsIsSought(t *testing.T) {
	source, _ := replace.Source("tags")
	table, err := replace.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	in := pipeline.Input{Format: "fhir", Jobs: 1, Stdin: strings.NewReader(
		`{"resourceType":"Observation","subject":{"reference":"Patient/1"},"valueString":"seen with kmakabe42"}
{"resourceType":"Patient","id":"1","name":[{"given":["Kmakabe42"]}]}`)}
	_, err = pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{}, table), in, pipeline.Output{Stdout: &out})
	if got := out.String(); err != nil || strings.Contains(got, "makabe") || !strings.Contains(got, "seen with") {
		t.Errorf("output = %s, error = %v", got, err)
	}
}

func TestTheExamplesLoseTheirIdentifiersAndKeepTheirMeaning(t *testing.T) {
	const examples = "../../../examples/fhir"
	before := everything(t, examples)
	for _, name := range replace.Names() {
		source, _ := replace.Source(name)
		table, err := replace.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		folder := t.TempDir()
		in := pipeline.Input{Paths: []string{examples}, Jobs: 1}
		summary, err := pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{}, table), in, pipeline.Output{Path: folder})
		if err != nil || summary.Files != 3 || len(summary.Failures) > 0 || len(summary.Omitted) == 0 {
			t.Fatalf("%s: summary = %+v, error = %v", name, summary, err)
		}
		after := everything(t, folder)
		for word := range strings.FieldsSeq(identifiers) {
			if !strings.Contains(before, word) || strings.Contains(after, word) {
				t.Errorf("%s: %s is in the output, or not in the input", name, word)
			}
		}
		for word := range strings.FieldsSeq(clinical) {
			if !strings.Contains(after, word) {
				t.Errorf("%s: %s is lost", name, word)
			}
		}
	}
}

func TestValuesAreTreatedAsWhatTheyStandFor(t *testing.T) {
	source, _ := replace.Source("tags")
	table, err := replace.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	const (
		years     = `"system":"http://unitsofmeasure.org","code":"a"`
		narrative = `"Basic","text":{"div":"<div xmlns=\"http://www.w3.org/1999/xhtml\">`
	)
	for _, c := range [][3]string{
		{`"Condition","code":{"coding":[{"system":"http://loinc.org","code":"1","display":"術後（%s先生執刀）"}]}`, "岩瀬", "[氏名1]"},
		{`"Observation","valueQuantity":{%s,` + years + `}`, `"value":93`, `"value":90,"comparator":">="`},
		{`"Observation","code":{"text":"Pulse"},%s`, `"valueInteger":93`, `"valueInteger":93`},
		{`"Observation","code":{"text":"Age at death"},%s`, `"valueInteger":93`, `"valueString":"90+"`},
		{`"Condition","onsetRange":{%s}`, `"low":{"value":91,` + years + `},"high":{"value":92,` + years + `}`, `"low":{"value":90,` + years + `}`},
		{`"Condition",%s"language":"en"`, `"onsetAge":{"value":1100,"code":"mo"},`, ""},
		{`"QuestionnaireResponse","item":[{"text":"Postal code","answer":[{%s}]}]`, `"valueInteger":60614`, `"valueString":"[ADDRESS1]"`},
		{`"Patient","address":[{%s"country":"JP"}]`, `"extension":[{"url":"http://hl7.org/fhir/x","valueCode":"13104"}],`, ""},
		{`"Encounter","participant":[{"individual":{"display":"%s"}}]`, "紹介先担当医", "紹介先担当医"},
		{`"Encounter","participant":[{"individual":{"display":"%s"}}]`, "担当医 森", "[氏名1]"},
		{narrative + `<p>%s4 mg</p></div>"}`, "<del>8 mg</del>", ""},
		{narrative + `<table><tr><th>Age</th><th>Pulse</th></tr><tr><td>%s</td><td>93</td></tr></table></div>"}`, "93", "90+"},
	} {
		resource := `{"resourceType":` + c[0] + "}\n"
		var out strings.Builder
		in := pipeline.Input{Format: "fhir", Jobs: 1, Stdin: strings.NewReader(fmt.Sprintf(resource, c[1]))}
		_, err := pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{}, table), in, pipeline.Output{Stdout: &out})
		if got := out.String(); err != nil || got != fmt.Sprintf(resource, c[2]) {
			t.Errorf("got %s, %v", got, err)
		}
	}
}
