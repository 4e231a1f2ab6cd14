package replace

import (
	"regexp"
	"testing"

	"nanashi/internal/record"
)

func TestLoneDaysMoveWithTheirDate(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		{DATE:2023/6/12}入院、{DATE:14日}から絶食、翌{DATE:15日}手術 → 2023/6/4入院、6日から絶食、翌7日手術
		{DATE:2023/6/7}入院、{DATE:10日}手術、同{DATE:27日}退院 → 2023/5/30入院、6月2日手術、同19日退院
		{DATE:2023/6/7}入院、同月{DATE:二十日}退院 → 2023/5/30入院、六月十二日退院
		{DATE:2023/6/30}発症、翌{DATE:1日}受診 → 2023/6/22発症、翌23日受診
		{DATE:2023/6/28}入院、{DATE:3日}退院 → 2023/6/20入院、25日退院
		{DATE:2023/6/12} 再診。{DATE:5日}から咳 → 2023/6/4 再診。5月28日から咳
		{DATE:2023/6/12} 再診。先月{DATE:20日}に転倒、来月{DATE:3日}にCT → 2023/6/4 再診。5月12日に転倒、6月25日にCT
		受診日:DATE=2023/6/12|今月{DATE:2日}から発熱 → 2023/6/4|5月25日から発熱
		{DATE:6.12}入院 {DATE:6.15}退院 → 6.4入院 6.7退院
		{DATE:2023年6月}の記録⏎{DATE:12日} 転倒。{DATE:8月}に再診⏎{DATE:14日} 著変なし → 2023年5月の記録⏎6月4日 転倒。7月に再診⏎6月6日 著変なし
		{DATE:17日}に電話。運転は{DATE:9/16}まで不可 → [日付1]に電話。運転は9/8まで不可
		{DATE:2023/6/12}入院。{DATE:8月}は休職し、経過を見た。{DATE:14日}に電話 → 2023/6/4入院。7月は休職し、経過を見た。[日付1]に電話
		{DATE:2023/6/12} 再診。{DATE:20}～{DATE:22日}は旅行 → 2023/6/4 再診。12～14日は旅行
		{DATE:2023/6/2} 再診。{DATE:7}～{DATE:10日}は旅行 → 2023/5/25 再診。5/30～6月2日は旅行
		CTは{DATE:2023/6/12}。昨年{DATE:7月}より内服、先月{DATE:28日}から咳。{DATE:2023/4/20}と比較 → CTは2023/6/4。昨年6月より内服、[日付1]から咳。2023/4/12と比較
		検査日時: {DATE:2023/6/12} 先月{DATE:28日}から咳。{DATE:2023/4/20}と比較 → 検査日時: 2023/6/4 5月20日から咳。2023/4/12と比較
		{DATE:19日}に来院 → [日付1]に来院
		{DATE:2023/6/2} 再診。{DATE:17日}の件 → 2023/5/25 再診。[日付1]の件
		Admitted {DATE:June 7, 2023} and home on the {DATE:12th}. → Admitted May 30, 2023 and home on the 4th of June.
		Seen {DATE:June 17} and again on the {DATE:twenty-first}. → Seen June 9 and again on the thirteenth.
		Doses on {DATE:3}, {DATE:10}, {DATE:17 and 24 June} → Doses on 26 May, 2, 9 and 16 June
		date:DATE=2023-06-12|Fell on the {DATE:3rd} of last month. → 2023-06-04|Fell on the 25th of April.`)
}

func TestALoneDayTakesNoMonthFromAnotherNote(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		{DATE:2023/6/12} 再診。著変なし。⏎訪問看護記録⏎{DATE:19日}から発熱 → 2023/6/4 再診。著変なし。⏎訪問看護記録⏎[日付1]から発熱
		{DATE:2023/6/12} 再診。⏎{DATE:19日}に転倒し、先月{DATE:28日}から咳 → 2023/6/4 再診。⏎[日付1]に転倒し、[日付2]から咳
		{DATE:2023/6/12} 再診。⏎⏎{DATE:19日} 転倒 → 2023/6/4 再診。⏎⏎[日付1] 転倒
		{DATE:2023/6/12} 再診。	{DATE:19日}に転倒 → 2023/6/4 再診。	[日付1]に転倒
		退院は{DATE:2023/6/14}の予定。⏎{DATE:19日}に転倒 → 退院は2023/6/6の予定。⏎[日付1]に転倒
		退院は{DATE:6/8}。⏎{DATE:19日}に転倒。再診は{DATE:6/25} → 退院は5/31。⏎[日付1]に転倒。再診は6/17
		{DATE:2023/6/12} 再診。⏎・{DATE:9/2}に入院⏎・{DATE:19日}に転倒 → 2023/6/4 再診。⏎・8/25に入院⏎・[日付1]に転倒
		Discharged on {DATE:June 14, 2023}.⏎She fell on the {DATE:19th}. → Discharged on June 6, 2023.⏎She fell on the [DATE1].`)
	checkRows(t, `DATE = "days"`, `{DATE:2023/6/12} 再診。⏎{DATE:19日}に転倒 → [day 0] 再診。⏎[日付1]に転倒`)
}

func TestALoneDayTakesTheMonthOfItsOwnNote(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		{DATE:2023/6/12} 内科⏎咳が続く。{DATE:19日}に再診 → 2023/6/4 内科⏎咳が続く。11日に再診
		{DATE:2023/6/12} 再診。⏎S) 咳⏎P) {DATE:19日}にCT → 2023/6/4 再診。⏎S) 咳⏎P) 11日にCT
		{DATE:2023/6/12} 入院。⏎{DATE:14日} 手術。⏎{DATE:19日} 退院 → 2023/6/4 入院。⏎6日 手術。⏎11日 退院
		受診日:DATE=2023/6/12|咳が続く。⏎⏎{DATE:19日}にCT → 2023/6/4|咳が続く。⏎⏎6月11日にCT`)
}

func TestMonthsKeepTheirPlaceInTheYear(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		{DATE:2023/6/12} 昨年{DATE:10月}から内服 → 2023/6/4 昨年9月から内服
		{DATE:2023/6/12} 今年{DATE:1月}から内服 → 2023/6/4 昨年12月から内服
		{DATE:2023/1/5} 昨年{DATE:12月20日}に転倒 → 2022/12/28 今年12月12日に転倒
		{DATE:2019年1月4日}入院、同年{DATE:2月1日}退院 → 2018年12月27日入院、翌年1月24日退院
		{DATE:2023/6/12} 次回は{DATE:7月}上旬、{DATE:8月}下旬にCT → 2023/6/4 次回は6月下旬、8月中旬にCT
		{DATE:2023/6/12} {DATE:4}〜{DATE:5月}は休職 → 2023/6/4 3〜4月は休職
		date:DATE=2023-06-12|Review in mid-{DATE:July}, as in {DATE:January} this year. → 2023-06-04|Review in early-July, as in December last year.
		昨年{DATE:10月}から → [日付1]から
		{DATE:2023/6/12} 2019年に手術し、同年{DATE:1月}再発 → 2023/6/4 2019年に手術し、[日付1]再発`)
}

func TestNothingFinerThanPromisedStays(t *testing.T) {
	checkRows(t, "DATE = 'year-month'", `
		{DATE:2023年6月12日}(月)〜14日入院、{DATE:20日}退院。{DATE:7月}上旬に再診 → 2023年6月入院、[日付1]退院。7月に再診
		{DATE:2023年4月}〜{DATE:6月} → 2023年4月〜6月`)
	const rules = "standard = 'safe-harbor'\nlabels.DATE = 'year'"
	s := table(t, rules).NewScope(NewKeyedTokens(fixedKey))
	expect(t, apply(s, "Seen Monday, {DATE:June 12, 2023}; back on Thursday. Dialysis every Friday."), "Seen 2023; back on [DATE1]. Dialysis every Friday.")
	expect(t, apply(s, "木曜日に再診。毎週火曜と月・水・金曜は透析"), "[日付2]に再診。毎週火曜と月・水・金曜は透析")
}

func TestHighAgeIsJudgedAtTheRecordsDate(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		生年月日:DATE=1931/4/20|受診日:DATE=2012/6/12 → 1931/4/12|2012/6/4
		生年月日:DATE=1931/4/20|受診日:DATE=2021/6/12 → [日付1]|2021/6/4
		生年月日:DATE=1931/4/20 → [日付1]
		birthDate:time=1931-04-20|issued:time=2012-06-12 → 1931-04-12|2012-06-04`)
	s := table(t, "standard = 'safe-harbor'\nlabels.DATE = 'year'").NewScope(NewKeyedTokens(fixedKey))
	expect(t, apply(s, "DOB {DATE:4/20/1931}, seen {DATE:6/12/2012}"), "DOB [DATE1], seen 2012")
}

func TestDatesHeldAsNumbers(t *testing.T) {
	checkRows(t, `DATE = "shift"`, `
		:DATE=45089|:DATE=45089.625|:DATE=1686560400|:DATE=1686560400123|:DATE=202306120900 → 45081|45081.625|1685869200|1685869200123|202306040900
		{DATE:45089} → [DATE1]`)
	checkRows(t, `DATE = "year-month"`, `:DATE=45089|:DATE=1686560400123 → 2023-06|2023-06`)
}

func TestDoubtfulNumbersGetATagUnderEveryTable(t *testing.T) {
	r := record.Record{Fields: []record.Field{{Text: "3/12 48213 96"}}}
	spans := []record.Span{
		{Start: 0, End: 4, Label: record.Date, Score: 0.6, Reason: record.Rule("date")},
		{Start: 5, End: 10, Label: record.ID, Score: 0.7, Reason: record.ByModel},
		{Start: 11, End: 13, Label: record.Age, Score: 0.6, Reason: record.Rule("age")},
	}
	for _, name := range Names() {
		source, _ := Source(name)
		out := table(t, source).NewScope(NewTokens()).Apply(r, [][]record.Span{spans})[0]
		if !tagsOnly.MatchString(out.Text) || !out.Replacements[0].Doubtful {
			t.Errorf("%s: %q", name, out.Text)
		}
	}
}

var tagsOnly = regexp.MustCompile(`^\[DATE\d\] \[ID\d\] \[AGE\d\]$`)

func TestLineEndsAndMarkupOutlastAReplacement(t *testing.T) {
	s := table(t, `labels.NAME = "tag"`).NewScope(NewTokens())
	expect(t, apply(s, "{NAME:岩\r\n瀬}と<b>{NAME:岩</b>&#x702C;}と{NAME:岩瀬}"), "[氏名1]\r\nと<b>[氏名1]</b>と[氏名1]")
}
