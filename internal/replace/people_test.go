package replace

import (
	"testing"

	"nanashi/internal/record"
)

func TestOnePersonHasOnePseudonym(t *testing.T) {
	checkRows(t, `NAME = "letter"`, `
		{NAME:山田太郎}さん、{NAME:山田}さん、{NAME:太郎}さん、{NAME:ヤマダ タロウ}、{NAME:Taro Yamada}、{NAME:T.Y.} → Aさん、Aさん、Aさん、A、A、A
		{NAME:山田}さんが来院。{NAME:山田 太郎} → Aさんが来院。A
		姓:NAME=山田|名:NAME=太郎|フリガナ:NAME=ﾔﾏﾀﾞ ﾀﾛｳ|{NAME:山田太郎}さん¶{NAME:山田}さん → A|A|A|Aさん¶Aさん
		{NAME:東海林 心愛}({NAME:しょうじ ここあ})。{NAME:ここあ}ちゃん → A(A)。Aちゃん
		{NAME:William J. Smith}; Mr. {NAME:Smith}; {NAME:Bill}; {NAME:SMITH, WILLIAM}; {NAME:W. Smith} → A; Mr. A; A; A; A
		妻の{NAME:さくみ}さん。{NAME:さくみ}さんは → 妻のAさん。Aさんは`)
	checkRows(t, `FACILITY = "tag"`, `
		{FACILITY:青葉総合病院}、{FACILITY:青葉病院}、{FACILITY:青葉薬局}、{FACILITY:東青葉病院} → [施設1]、[施設1]、[施設2]、[施設3]
		{FACILITY:Lakeside General Hospital}, {FACILITY:LGH}, {FACILITY:Lakeside} → [FACILITY1], [FACILITY1], [FACILITY1]`)
}

func TestNamesakesStayApart(t *testing.T) {
	checkRows(t, `NAME = "letter"`, `
		{NAME:山田太郎}さんと{NAME:山田花子}さん。{NAME:山田}さん、{NAME:花子}さん → AさんとBさん。Cさん、Bさん
		{NAME:山田太郎}さん。{NAME:山田}医師が{NAME:山田}さんに説明 → Aさん。B医師がAさんに説明
		氏名:NAME=山田太郎|妻の{NAME:山田花子}さん。{NAME:山田}さん、妻の{NAME:山田}さん → A|妻のBさん。Aさん、妻のBさん
		{NAME:山田}さんの長男の{NAME:山田一郎}さん → Aさんの長男のBさん
		{NAME:山田太郎}さんと{NAME:山田次郎}さん。⏎{NAME:山田次郎}さんが来た。{NAME:山田}さんは → AさんとBさん。⏎Bさんが来た。Bさんは
		{NAME:John Smith} and {NAME:Mary Smith}. Mrs. {NAME:Smith}, Mr. {NAME:Smith}, {NAME:John Smithson} → A and B. Mrs. B, Mr. A, C
		{NAME:Jane Doe}, {NAME:John Doe}, {NAME:J. Doe} → A, B, C
		{NAME:阿部}さんと{NAME:安部}さん、{NAME:小田切健}さんと{NAME:小田}さん → AさんとBさん、CさんとDさん`)
}

func TestRoles(t *testing.T) {
	checkRows(t, `NAME = "role"`, `
		氏名:NAME=山田太郎|担当医:NAME=佐藤一郎|{NAME:佐藤}先生と{NAME:高橋}看護師が長女の{NAME:美咲}さん、{NAME:林}さんに説明 → [患者]|[医師1]|[医師1]先生と[看護師1]看護師が長女の[家族1]さん、[氏名1]さんに説明
		Patient: {NAME:Ann Lee}. Seen by Dr. {NAME:Okafor} with her son {NAME:Tom} and {NAME:Ruiz}, RN. → Patient: [PATIENT]. Seen by Dr. [DOCTOR1] with her son [FAMILY1] and [NURSE1], RN.
		妻は{NAME:林}さんに電話。担任の{NAME:森}先生 → 妻は[氏名1]さんに電話。担任の[氏名2]先生
		{NAME:林}より連絡¶{NAME:林}医師 → [氏名1]より連絡¶[氏名1]医師`)
}

func TestDays(t *testing.T) {
	checkRows(t, `DATE = "days"`, `
		受診日:DATE=2024/02/27|{DATE:3月2日}(土)に再診、{DATE:5日}より内服¶{DATE:2025年2月27日} → 0|[day 4]に再診、[day 7]より内服¶[day 366]
		生年月日:DATE=1920/01/01|{DATE:2024年4月1日}~{DATE:4月3日}、{DATE:2024年5月} → [日付1]|[day 0]~[day 2]、[日付2]
		{DATE:4/18}入院、{DATE:4/20}退院¶{DATE:4/25}再診 → [day 0]入院、[day 2]退院¶[日付1]再診
		{DATE:2/27}入院、{DATE:3/2}退院 → [day 0]入院、[日付1]退院
		when:time=20240301093000¶when:time=2024-03-05 → 20000101093000¶2000-01-05`)
	checkRows(t, `DATE = { op = "days", from = "手術日" }`, `
		{DATE:2024/4/1}受診¶手術日:DATE=2024/04/10|{DATE:4/8}入院¶{DATE:2024/4/20}退院 → [日付1]受診¶0|[day -2]入院¶[day 10]退院`)
}

func TestAReviewerMovesAMention(t *testing.T) {
	r, spans := rowOf("p", "{NAME:山田太郎}さんと{NAME:鈴木花子}さん。{NAME:山田}さん、{NAME:太郎}さん")
	spans[0][2].With = record.Place{Field: 1, Start: int32(spans[0][1].Start)}
	spans[0][3].With = record.Place{Field: 1, Start: int32(spans[0][3].Start)}
	expect(t, table(t, `labels.NAME = "letter"`).NewScope(NewTokens()).Apply(r, spans)[0].Text, "AさんとBさん。Bさん、Cさん")
}
