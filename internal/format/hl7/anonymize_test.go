package hl7_test

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

var examples = map[string]struct{ gone, kept string }{
	"batch.hl7": {
		gone: "宮本,千景,ミヤモト,チカゲ,真壁,マカベ,鵜飼,ウカイ,宗一郎,五十嵐,辰雄,青葉台,日宮,原町田,miyamoto,7710045821,7710093356," +
			"408812,V24031477,14400712,88314402,8800123456,240315000871,MSG5500101,19580317,19910926,20240314091500," +
			"227-0062,7312,5984,6248,pacs.example,JVBER",
		kept: "E063^橋本病^I10,3C015000002327101^クレアチニン^JC10||1.08|mg/dL^mg/dL^ISO+|0.46-0.79|H,412×10^4," +
			"1039811010101^アムロジピン錠5mg^HOT13|1||TAB^錠^MR9P,ワルファリン2mg,~ISO IR87,BTS|3",
	},
	"result.hl7": {
		gone: "Thackeray,546861636B,Imogen,imogen,Ruth,Okonkwo,Desmond,Larkfield,Alder,Brookhaven,48999,66120984,900-55,0142,19720811,A8841207",
		kept: "2093-3^Cholesterol^LN||212|mg/dL|<200|H,>^400,an MI in,atorvastatin 20 mg",
	},
}

func TestTheExamplesLoseTheirIdentifiersUnderEachTable(t *testing.T) {
	for _, tableName := range []string{"tags", "letters", "symbols"} {
		source, _ := replace.Source(tableName)
		table, err := replace.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		for name, example := range examples {
			var out bytes.Buffer
			in := pipeline.Input{Paths: []string{"../../../examples/" + name}, Jobs: 1}
			if _, err := pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{Model: tagger.Builtin().Fast()}, table), in, pipeline.Output{Stdout: &out}); err != nil {
				t.Fatal(err)
			}
			f := read(out.String(), "")
			if f.bad != nil || f.err != nil {
				t.Fatalf("%s, %s: the output does not read back: %v, %v", name, tableName, f.bad, f.err)
			}
			all := decodedJIS(t, out.String()) + f.values()
			for word := range strings.SplitSeq(example.gone, ",") {
				if strings.Contains(all, word) {
					t.Errorf("%s, %s: %s is left", name, tableName, word)
				}
			}
			for word := range strings.SplitSeq(example.kept, ",") {
				if !strings.Contains(all, word) {
					t.Errorf("%s, %s: %s is lost", name, tableName, word)
				}
			}
			for _, r := range f.records {
				for _, field := range r.Fields {
					if field.Column == "PID-7 Birth date" && field.Kind != record.KindTime {
						t.Errorf("%s, %s: the birth date is %q", name, tableName, field.Text)
					}
				}
			}
		}
	}
}

func decodedJIS(t *testing.T, data string) string {
	t.Helper()
	text, err := japanese.ISO2022JP.NewDecoder().String(data)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestTextIsFoundInDisplaysAndAcrossSegments(t *testing.T) {
	source, _ := replace.Source("tags")
	table, err := replace.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	const message = header + "\r" +
		"RXE||1039811010101^アムロジピン錠（岩瀬内科 R5.7.14処方）^HOT13\r" +
		"OBX|1|TX|9^Report||She is a 93||||||F\rOBX|2|TX|9^Report||year old. Her hospital number is||||||F\rOBX|3|TX|9^Report||77410. Well.||||||F\r" +
		"OBX|4|NM|8^Age||93|a\rOBX|5|NM|7^Pulse||93\r"
	const want = "RXE||1039811010101^アムロジピン錠（[施設1] [日付1]処方）^HOT13\r" +
		"OBX|1|TX|9^Report||She is a 90歳以上||||||F\rOBX|2|TX|9^Report||year old. Her hospital number is||||||F\rOBX|3|TX|9^Report||[ID1]. Well.||||||F\r" +
		"OBX|4|NM|8^Age|||a\rOBX|5|NM|7^Pulse||93\r"
	var out strings.Builder
	in := pipeline.Input{Format: "hl7", Stdin: strings.NewReader(message), Jobs: 1}
	_, err = pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{}, table), in, pipeline.Output{Stdout: &out})
	if _, got, _ := strings.Cut(out.String(), "\r"); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
