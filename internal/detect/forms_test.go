package detect

import (
	"testing"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

func TestTextInAnyForm(t *testing.T) {
	d := New(Options{})
	for _, want := range []string{
		`{"memo": "担当は⟦\u5ca9\u702c|NAME⟧医師\n⟦03-0000-7741|PHONE⟧"}`,
		"GET /find?mail=⟦ines.h%40example.org|EMAIL⟧ 200",
		"<p>主治医は<b>⟦岩瀬</b>花子|NAME⟧先生です。</p>",
		"Patient: ⟦I N E S  H A L L O R A N|NAME⟧\nAllergy: none",
		"明日の検査の内容については担当医の⟦岩\n瀬|NAME⟧がご説明します。",
		"If the fever returns, please write to ⟦ines.hal\nloran@example.org|EMAIL⟧ today.",
		"To: ⟦=?x-unknown?B?jeKQow==?=|ID⟧",
		"通訳の⟦박지은|NAME⟧さんと、夫の⟦Иван Петров|NAME⟧が同席。(´Д`)",
		"Seen with Mr ⟦Ra'ed el-Amin|NAME⟧'s son.",
		"返信は ⟦iwase77●example.co.jp|EMAIL⟧ へ",
		"curl -H 'X-Auth: ⟦Zk3Rm8Tq1Vb6Xn4Lp9Wd|ID⟧' and ⟦mysql://root:pw1@db7/emr|URL⟧",
		`{"passphrase": "⟦correct horse 9|ID⟧"}`,
		"Lives at ⟦Plot No. 14, Sector 7, Kalyan Nagar, Nashik|ADDRESS⟧ - ⟦422003|ADDRESS⟧ with his wife.",
		"Seen on ⟦April\n12, 2021|DATE⟧ for a cough. She is ⟦93|AGE⟧\nyears old.",
		"Ns.⟦T|NAME⟧が対応した。",
	} {
		check(t, d, want)
	}
}

func TestLayoutShowsIdentifiers(t *testing.T) {
	d := New(Options{})
	for _, want := range []string{
		"カルテ番号\t年齢\t脈拍\n⟦7741|ID⟧\t⟦97|AGE⟧\t97\n⟦8025|ID⟧\t64\t102",
		"<patient><mrn>⟦7741|ID⟧</mrn><age>⟦97|AGE⟧</age><pulse>97</pulse></patient>",
		"受信ログ:\nNK1|1|⟦FIELD|NAME⟧^⟦JOY|NAME⟧|SPO\n以上",
		"09:12\t⟦岩瀬|NAME⟧\t先ほど到着しました\n09:13\t⟦moko|NAME⟧\t了解です\n09:15\t受付\tお待ちください",
		"入浴者\n1 ⟦岩瀬 トメ|NAME⟧ ⟦93|AGE⟧ 個浴\n2 ⟦森川 清|NAME⟧ 78 機械浴。⟦岩瀬|NAME⟧さん 93%",
		"09:00\t検温\t著変なし\n10:00\t清拭\t実施した",
	} {
		check(t, d, want)
	}
}

func TestNumbersAreFindings(t *testing.T) {
	d := New(Options{})
	for _, want := range []string{
		"Neut 3400 2150 1980\nCK 14820 9630 2210\n排液 310 240 95",
		"Ferritin 48213, reference 3000 to 14500. Variant rs7412, chr19:44908822, trial ISRCTN48213377.",
		"⟦6/12|DATE⟧入院、⟦14日|DATE⟧から絶食、翌⟦15日|DATE⟧手術。郭清リンパ節 3/16、5日分処方、1日3回。昨年⟦9月|DATE⟧にも入院。",
		"病理はpT3N1b(3/19)。旅行は⟦20|DATE⟧～⟦22日|DATE⟧の予定で、⟦7/3|DATE⟧、⟦10|DATE⟧、⟦17|DATE⟧に点滴。便は2、3日おき。",
		"右の聴力は 40-45-65-75dB。注入は（7-11-15-19-23時）。5月病かもしれない。",
		"歩行中は1分ごとに97-94-92-90-91と推移。",
		"Perineural cyst S3. 2.7 cm nodule in the adrenal.",
		"Agent\tDilution\nAtracurium\t1/1000\nThiopental\t1/100\nCefazolin\t1/100\nLatex\tneat",
		"loose stool overnight, bloody secretions from ett.",
		"The helpline answers 24/7. Neutrophils, serial: 1800 2400 3100",
		"Reviewed on the ⟦14th|DATE⟧, pain over the 5th rib since ⟦October|DATE⟧.",
	} {
		check(t, d, want)
	}
}

func TestListedPeopleAreSoughtByTheirParts(t *testing.T) {
	d := New(Options{Identifiers: []lexicon.Entry{{Term: "岩瀬 光", Label: record.Name}, {Term: "Green Valley Clinic", Label: record.Name}}})
	const want = "⟦岩瀬|NAME⟧、⟦イワセ|NAME⟧、⟦Iwase|NAME⟧、⟦光|NAME⟧さん、光を当てる、Clinic"
	s := markup.ReplaceAllString(want, "")
	if got := marked(s, d.Resolve(record.Record{Fields: []record.Field{{Text: s}}}, make(record.Findings, 1), new(Known))[0]); got != want {
		t.Errorf("got %s", got)
	}
}

func TestStoredFindingsCountTheFoldedText(t *testing.T) {
	const s = `<b>&nbsp;</b>電話\n03-0000-7741`
	r := record.Record{Fields: []record.Field{{Text: s}}}
	stored := record.Findings{{{Start: 17, End: 29, Label: record.Phone, Score: 1, Reason: record.Rule("phone")}}}
	if got := marked(s, New(Options{}).Resolve(r, stored, new(Known))[0]); got != `<b>&nbsp;</b>電話\n⟦03-0000-7741|PHONE⟧` {
		t.Errorf("got %s", got)
	}
}

func TestIDsInGroups(t *testing.T) {
	d := New(Options{})
	for _, want := range []string{
		"Her Flybuys ⟦6014 3577 9162 2841|ID⟧ was not scanned.",
		"The courier says ⟦518 093 664 207|ID⟧ is held at the depot.",
		"It went to ⟦NL27 RABO 3361 9084 52|ID⟧ by mistake.",
		"I can see that ⟦1Z 8F3 W05 68 3319 4762|ID⟧ was delivered.",
		"Please check my MRN ⟦6 2 9 0 3 7 1|ID⟧ again.",
		"The form has ⟦JT 62 09 47 C|ID⟧ written on it.",
		"I would like to add my son to the cover we have, ⟦273 918 145|ID⟧\nThank you",
		"Ring extensions ⟦614|PHONE⟧, ⟦619|PHONE⟧ or ⟦633|PHONE⟧, 240 patients are waiting.",
		"CK went 412 9630 1218 over three days. Doses given at 0812 1347 2003 by the nurse.",
		"Titre by week\nserum 164 1282 318\nfluid 2214 871 133",
	} {
		check(t, d, want)
	}
}
