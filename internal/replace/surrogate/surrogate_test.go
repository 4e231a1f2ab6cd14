package surrogate

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/lang/names"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A cell is an identifier column.
type cell struct {
	column string
	label  record.Label
	text   string
}

func named(texts ...string) []cell {
	cells := make([]cell, len(texts))
	for i, s := range texts {
		cells[i] = cell{"", record.Name, s}
	}
	return cells
}

// note writes cells as spans of one free text.
func note(subject string, cells []cell) (record.Record, [][]record.Span) {
	var runes []rune
	var spans []record.Span
	for _, c := range cells {
		runes = append(runes, []rune("。"+c.column)...)
		spans = append(spans, record.Span{Start: len(runes), End: len(runes) + len([]rune(c.text)), Label: c.label})
		runes = append(runes, []rune(c.text)...)
	}
	return record.Record{Subject: subject, Fields: []record.Field{{Text: string(runes)}}}, [][]record.Span{spans}
}

func row(subject string, typed bool, cells []cell) record.Record {
	r := record.Record{Subject: subject}
	for _, c := range cells {
		r.Fields = append(r.Fields, record.Field{Column: c.column, Text: c.text, Treatment: record.Treatment(c.label), Typed: typed})
	}
	return r
}

// invent returns the surrogate of each cell, which is empty where there is none.
func invent(s *Scene, cells []cell) []string {
	invented := make([]string, len(cells))
	for i, c := range cells {
		invented[i], _ = s.Invent(c.label, c.text, "", "")
	}
	return invented
}

func inNote(cast *Cast, secret, subject string, real *Real, cells []cell) []string {
	r, spans := note(subject, cells)
	return invent(cast.Enter(secret, real, r, spans, true), cells)
}

func wordsOf(s string) []string { return strings.Fields(text.FoldString(s)) }

// readsAs reports whether a pool has a word with that spelling and reading.
func readsAs(spelling, reading string) bool {
	if slices.Contains(text.NameReadings(spelling), reading) {
		return true
	}
	all := pools()
	return slices.ContainsFunc(all[:kindCount], func(p *pool) bool {
		return slices.Contains(p.common, names.Word{Spelling: spelling, Reading: reading}) || slices.ContainsFunc(p.heads, func(head names.Word) bool {
			return strings.HasPrefix(spelling, head.Spelling) && strings.HasPrefix(reading, head.Reading)
		})
	})
}

func TestScriptsAgreeInAnyOrder(t *testing.T) {
	forms := named("山田 太郎", "ヤマダ タロウ", "やまだ　たろう", "ﾔﾏﾀﾞ ﾀﾛｳ", "Taro Yamada", "YAMADA TAROU", "山田太郎", "山田", "太郎", "T.Y.", "山田 花子", "ﾔﾏﾀﾞﾀﾛｳ")
	dice := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		shuffled := slices.Clone(forms)
		dice.Shuffle(len(shuffled), func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
		got := map[string]string{}
		for j, invented := range inNote(new(Cast), "secret", fmt.Sprint(i), nil, shuffled) {
			got[shuffled[j].text] = invented
		}
		kanji, kana := wordsOf(got["山田 太郎"]), wordsOf(got["ヤマダ タロウ"])
		if len(kanji) != 2 || len(kana) != 2 || !readsAs(kanji[0], kana[0]) || !readsAs(kanji[1], kana[1]) {
			t.Fatalf("kanji and kana disagree: %v", got)
		}
		family, own := names.Hepburn(kana[0]), names.Hepburn(kana[1])
		for original, want := range map[string]string{
			"やまだ　たろう": names.ToHiragana(kana[0] + "　" + kana[1]), "ﾔﾏﾀﾞ ﾀﾛｳ": inWidthOf("ｱ", kana[0]+" "+kana[1]), "ﾔﾏﾀﾞﾀﾛｳ": inWidthOf("ｱ", kana[0]+kana[1]),
			"Taro Yamada": own + " " + family, "YAMADA TAROU": strings.ToUpper(family + " " + own),
			"山田太郎": kanji[0] + kanji[1], "山田": kanji[0], "太郎": kanji[1],
		} {
			if got[original] != want {
				t.Fatalf("%s became %s, want %s: %v", original, got[original], want, got)
			}
		}
		if want := own[:1] + "." + family[:1] + "."; got["T.Y."] != want && want != "T.Y." {
			t.Fatalf("initials %s, want %s", got["T.Y."], want)
		}
		if wife := wordsOf(got["山田 花子"]); wife[0] != kanji[0] || wife[1] == kanji[1] {
			t.Fatalf("the family does not share just its surname: %v", got)
		}
	}
}

func TestColumnsTellTheReadingOfUnknownNames(t *testing.T) {
	const pid = "PID-5 patient name"
	for title, c := range map[string]struct {
		typed bool
		cells []cell
	}{
		"spaced":   {false, []cell{{"担当医", record.Name, "佐藤 一郎"}, {"氏名", record.Name, "鰐渕沢 煌雅"}, {"フリガナ", record.Name, "ワニブチザワ キラマサ"}}},
		"unspaced": {false, []cell{{"氏名", record.Name, "鰐渕沢 煌雅"}, {"カナ", record.Name, "ﾜﾆﾌﾞﾁｻﾞﾜ ｷﾗﾏｻ"}, {"担当医", record.Name, "佐藤一郎"}}},
		"in parts": {false, []cell{{"姓", record.Name, "鰐渕沢"}, {"名", record.Name, "煌雅"}, {"セイ", record.Name, "ワニブチザワ"}, {"メイ", record.Name, "キラマサ"}}},
		"HL7":      {true, []cell{{pid, record.Name, "鰐渕沢 煌雅"}, {pid, record.Name, "ワニブチザワ キラマサ"}}},
		"FHIR": {true, []cell{{"Patient.name.text", record.Name, "鰐渕沢 煌雅"}, {"Patient.name.family", record.Name, "鰐渕沢"}, {"Patient.name.given", record.Name, "煌雅"},
			{"Patient.name.text", record.Name, "ワニブチザワ キラマサ"}, {"Patient.name.family", record.Name, "ワニブチザワ"}, {"Patient.name.given", record.Name, "キラマサ"}}},
	} {
		cast := new(Cast)
		invent(cast.Enter("secret", nil, row("1", c.typed, c.cells), nil, true), c.cells)
		got := inNote(cast, "secret", "1", nil, named("鰐渕沢", "わにぶちざわ", "煌雅", "キラマサ", "Kiramasa", "鰐渕沢煌雅"))
		if !readsAs(got[0], names.ToKatakana(got[1])) || !readsAs(got[2], got[3]) || got[4] != names.Hepburn(got[3]) || got[5] != got[0]+got[2] {
			t.Errorf("%s: %v", title, got)
		}
	}
}

func TestAReadingIsNotGivenToAnotherPerson(t *testing.T) {
	cells := []cell{{"担当医", record.Name, "佐藤 一郎"}, {"カナ氏名", record.Name, "ヤマダ タロウ"}}
	got := invent(new(Cast).Enter("secret", nil, row("1", false, cells), nil, true), cells)
	if readsAs(wordsOf(got[0])[0], wordsOf(got[1])[0]) {
		t.Error(got)
	}
}

func TestAReadingInBracketsAgrees(t *testing.T) {
	r := record.Record{Fields: []record.Field{{Text: "東海林 心愛（しょうじ ここあ）"}}}
	spans := [][]record.Span{{{Start: 0, End: 6, Label: record.Name}, {Start: 7, End: 15, Label: record.Name}}}
	got := invent(new(Cast).Enter("secret", nil, r, spans, true), named("東海林 心愛", "しょうじ ここあ"))
	kanji, kana := wordsOf(got[0]), wordsOf(names.ToKatakana(got[1]))
	if !readsAs(kanji[0], kana[0]) || !readsAs(kanji[1], kana[1]) {
		t.Error(got)
	}
}

func TestForeignNamesAgree(t *testing.T) {
	got := inNote(new(Cast), "secret", "1", nil, named("John Smith", "SMITH, JOHN", "Mary Smith", "J. Smith", "ジョン・スミス"))
	john := wordsOf(got[0])
	own, family, _ := strings.Cut(got[4], "・")
	if got[1] != strings.ToUpper(john[1]+", "+john[0]) || wordsOf(got[2])[1] != john[1] || got[3] != john[0][:1]+". "+john[1] ||
		names.Common().Spellings[own] != john[0] || names.Common().Spellings[family] != john[1] {
		t.Error(got)
	}
}

func TestAnHL7NameHasItsSurnameFirst(t *testing.T) {
	cells := []cell{{"PID-5 Patient name", record.Name, "Thackeray Imogen"}, {"PID-5 Patient name", record.Name, "Ruth"}}
	got := invent(new(Cast).Enter("secret", nil, row("1", true, cells), nil, false), cells)
	for i, invented := range append(wordsOf(got[0]), got[1]) {
		if isSurname := slices.Contains(names.Common().Foreign[text.RomajiKey(invented)], names.Surnames); isSurname != (i == 0) {
			t.Error(got)
		}
	}
}

func TestSexIsKept(t *testing.T) {
	cells := []cell{{"", record.Name, "山田 花子"}, {"長女の", record.Name, "山田 薫"}, {"", record.Name, "山田 健太郎"}, {"長男の", record.Name, "山田 光"}}
	for i := range 100 {
		for j, invented := range inNote(new(Cast), "secret", fmt.Sprint(i), nil, cells) {
			p := names.Part{Text: wordsOf(invented)[1], Script: names.Kanji}
			if want := []names.Kind{names.Women, names.Women, names.Men, names.Men}[j]; p.ApparentSex() != want && names.SexByEnding(p.Text) != want {
				t.Fatalf("%s became %s", cells[j].text, invented)
			}
		}
	}
}

func TestDifferentPeopleStayApart(t *testing.T) {
	cells := named("阿部 一郎", "安部 一郎", "オノ ユキ", "オノ ユウキ")
	for _, w := range pools()[names.Surnames].common {
		cells = append(cells, named(w.Spelling+" 花子")...)
	}
	got := inNote(new(Cast), "secret", "1", nil, cells)
	if slices.Sort(got); got[0] == "" || len(slices.Compact(got)) != len(cells) {
		t.Error("two people share a surrogate, or one has none")
	}
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		label          record.Label
		original, want string
	}{
		{record.Name, "山田様", `^\p{Han}+様$`},
		{record.Name, "Walt Okafor-Lane Jr.", `^[A-Z][a-z]+ [A-Z][a-z]+-[A-Z][a-z]+ Jr\.$`},
		{record.Name, "kazu_1972", `^$`},
		{record.Name, "김민수", `^$`},
		{record.Facility, "くぼた眼科", `^.+眼科$`},
		{record.Address, "千葉県市川市八幡2丁目3-14 コーポ欅102", `^\p{Han}+[都道府県]\p{Han}+市\p{Han}+\d丁目\d-\d\d コーポ\p{Han}+\d{3}$`},
		{record.Address, "四日市市", `^\p{Han}{2,3}市$`},
		{record.Address, "２７２－００２１", `^[０-９]{3}－[０-９]{4}$`},
		{record.Address, "918 N WALNUT ST APT 2B, HUTCHINSON KS", `^\d{3} N [A-Z]+ ST APT \d[A-Z], [A-Z]+ [A-Z]{2}$`},
		{record.Address, "36.2381, 137.1869", `^$`},
		{record.Phone, "090-1234-5678", `^090-\d{4}-\d{4}$`},
		{record.Phone, "03(3815)5411", `^0[36]\(\d{4}\)\d{4}$`},
		{record.Phone, "+1 902 555 0158", `^\+1 \d{3} \d{3} \d{4}$`},
		{record.Phone, "five five five 0142", `^$`},
		{record.ID, "AB-0042x", `^[A-Z]{2}-\d{4}[a-z]$`},
		{record.Email, "t.yamada@hospital.jp", `^[a-z._]+@example\.(com|net|org)$`},
		{record.URL, "https://www.hospital.jp/p/12", `^https://www\.[a-z]+\.example\.(com|net|org)/[a-z]/\d\d$`},
		{record.URL, "10.1.2.3", `^(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$`},
		{record.Date, "2024年4月1日", `^$`},
	} {
		if got := inNote(new(Cast), "secret", "1", nil, []cell{{"", c.label, c.original}})[0]; !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s became %q, want %s", c.original, got, c.want)
		}
	}
}

func TestOnePhoneNumberInTwoLayouts(t *testing.T) {
	got := inNote(new(Cast), "secret", "1", nil, []cell{{"", record.Phone, "047-334-1111"}, {"", record.Phone, "+81 47 334 1111"}})
	if digitsOf(got[0])[1:] != digitsOf(got[1])[2:] {
		t.Error(got)
	}
}

// population returns the identifiers of subjects whose names are drawn as surrogates are.
func population(size int) (subjects [][]cell, real *Real) {
	dice, real := rand.New(rand.NewPCG(3, 4)), new(Real)
	draw := func(k names.Kind) names.Word {
		tier := dice.IntN(tripleTier)
		n, ok := pools()[k].roll(dice, tier)
		if !ok {
			tier = commonTier
		}
		return pick(int(k)<<26 | tier<<24 | n).word()
	}
	for range size {
		family, own := draw(names.Surnames), draw(names.Women+names.Kind(dice.IntN(2)))
		cells := append(named(family.Spelling+" "+own.Spelling, family.Reading+" "+own.Reading, own.In(names.Latin)+" "+family.In(names.Latin),
			draw(kindCount+names.Women).Spelling+" "+draw(kindCount+names.Surnames).Spelling),
			cell{"", record.Facility, draw(facilities).Spelling + "眼科"}, cell{"", record.Address, draw(names.Surnames).Spelling + "市"},
			cell{"", record.ID, fmt.Sprintf("%05d", 10000+dice.IntN(90000))}, cell{"", record.Phone, fmt.Sprint(20000 + dice.IntN(80000))})
		for _, m := range names.MentionsOf(note("", cells)) {
			real.Add(m.Label, m.Text)
		}
		subjects = append(subjects, cells)
	}
	return subjects, real
}

func TestNeverRealEvenWhenCommonNamesRunOut(t *testing.T) {
	subjects, real := population(10000)
	// This set is made apart from Real, by plain keys.
	isReal := map[string]bool{}
	for _, cells := range subjects {
		for _, c := range cells {
			for _, s := range append(wordsOf(c.text), c.text) {
				isReal[text.Key(s)] = true
			}
		}
	}
	var missing int
	for i, cells := range subjects[:500] {
		for _, invented := range inNote(new(Cast), "secret", fmt.Sprint(i), real, cells) {
			if invented == "" {
				missing++
			}
			for _, s := range append(wordsOf(invented), invented) {
				if isReal[text.Key(s)] {
					t.Fatalf("%s of %s is real", s, invented)
				}
			}
		}
	}
	if missing > 0 {
		t.Errorf("%d identifiers got no surrogate", missing)
	}
}

func TestAReplayNeedsOnlyWhatWasRuledOut(t *testing.T) {
	subjects, real := population(300)
	real.Watch()
	var first [][]string
	for i, cells := range subjects {
		first = append(first, inNote(new(Cast), "secret", fmt.Sprint(i), real, cells))
	}
	avoided := real.Avoided()
	replay := Replay(avoided)
	for i, cells := range subjects {
		if again := inNote(new(Cast), "secret", fmt.Sprint(i), replay, cells); !slices.Equal(again, first[i]) {
			t.Fatalf("%v, then %v", first[i], again)
		}
		if slices.Contains(avoided, lastingHash(names.Bare(cells[0].text))) {
			t.Fatal("a patient's full name was noted")
		}
	}
}

func TestChoiceDependsOnSecretAndSubjectAlone(t *testing.T) {
	cells := append(named("山田 太郎"), cell{"", record.Phone, "03-3815-5411"})
	counts := map[string]int{}
	for i := range 500 {
		subject := fmt.Sprint(i)
		got := inNote(new(Cast), "secret", subject, nil, cells)
		if again := inNote(new(Cast), "secret", subject, nil, []cell{cells[1], cells[0]}); got[0] != again[1] || got[1] != again[0] {
			t.Fatalf("%v, then %v", got, again)
		}
		if slices.Equal(got, inNote(new(Cast), "another", subject, nil, cells)) {
			t.Fatal("the secret does not count")
		}
		counts[wordsOf(got[0])[0]]++
	}
	var front, back int
	listed := pools()[names.Surnames].common
	for i := range 50 {
		front, back = front+counts[listed[i].Spelling], back+counts[listed[len(listed)-1-i].Spelling]
	}
	if len(counts) < 150 || front < 2*back {
		t.Errorf("%d surnames, %d draws of the commonest and %d of the least common", len(counts), front, back)
	}
}

func TestRecordsWithoutSubjectShareNoMapping(t *testing.T) {
	seen := map[string]bool{}
	for i := range 20 {
		seen[inNote(new(Cast), "secret", "", nil, []cell{{fmt.Sprint(i), record.Name, "山田 太郎"}})[0]] = true
	}
	if len(seen) < 15 {
		t.Errorf("only %d surrogates", len(seen))
	}
}

// isJIS reports whether s has only ASCII, half-width kana and JIS X 0208, which CP932 includes.
func isJIS(s string) bool {
	for _, r := range s {
		encoded, err := japanese.ShiftJIS.NewEncoder().String(string(r))
		if err != nil || len(encoded) == 2 && (encoded[0] == 0x87 || encoded[0] >= 0xED) {
			return false
		}
	}
	return true
}

func TestEveryWordCanBeWritten(t *testing.T) {
	for _, p := range pools() {
		for _, w := range slices.Concat(p.common, p.rare(), p.heads, p.middles, p.tails) {
			if w.Spelling == "" || w.Reading == "" || !isJIS(w.Spelling+w.Reading) {
				t.Errorf("%v", w)
			}
		}
	}
}

func TestAnyTextIsSafe(t *testing.T) {
	pieces := strings.Fields("山田 髙﨑 𠮷 市 区 郡 町 丁目 の 様 ヤマダ ﾀﾛｳ ー ッ ゝ ぁ やま Smith é ß O' T . , - ^ ・ （ ） @ + 0 12 ９ ٣ ① 김 http:// / : Jr 旧姓 \u0301 \u200b ～ x")
	pieces = append(pieces, " ", "　", "\n", "\u00a0")
	dice := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		cells := make([]cell, 4)
		for i := range cells {
			cells[i].label = record.IdentifierLabels[max(dice.IntN(14)-4, 0)]
			if dice.IntN(2) == 0 {
				cells[i].label = record.Name
			}
			cells[i].column = oneOf(dice, []string{"", "", "カナ", "姓", "名", "("})
			for range 1 + dice.IntN(5) {
				cells[i].text += oneOf(dice, pieces)
			}
		}
		inColumns := invent(new(Cast).Enter("secret", nil, row("1", dice.IntN(2) == 0, cells), nil, true), cells)
		for i, invented := range append(inColumns, inNote(new(Cast), "secret", "1", nil, cells)...) {
			original := cells[i%len(cells)]
			if !isJIS(invented) || slices.ContainsFunc([]string{"山田", "ヤマダ", "smith"}, func(name string) bool {
				return original.label == record.Name && original.text == name && strings.Contains(text.Key(invented), name)
			}) {
				t.Fatalf("%s %q became %q", original.label, original.text, invented)
			}
		}
	}
}

func TestClinicalNamesAreNotChosen(t *testing.T) {
	for _, w := range []names.Word{{Spelling: "川崎", Reading: "カワサキ"}, {Spelling: "橋本", Reading: "ハシモト"}} {
		if suits(w, "山田") {
			t.Errorf("%s may be chosen", w.Spelling)
		}
	}
}

// BenchmarkLargeProject invents the names and places of one subject among 100,000.
func BenchmarkLargeProject(b *testing.B) {
	subjects, real := population(100000)
	var i, missing int
	for b.Loop() {
		cells := subjects[i%len(subjects)][:6]
		missing += len(slices.DeleteFunc(inNote(new(Cast), "secret", fmt.Sprint(i), real, cells), func(s string) bool { return s != "" }))
		i++
	}
	b.ReportMetric(float64(missing)/float64(i), "tags/op")
}
