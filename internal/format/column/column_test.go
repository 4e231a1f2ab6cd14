package column

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func row(headers, cells string) record.Record {
	var r record.Record
	for i, cell := range strings.Split(cells, "|") {
		r.Fields = append(r.Fields, record.Field{Column: strings.Split(headers, "|")[i], Text: cell})
	}
	return r
}

func settleOne(header, cells string) Plan {
	var sample []record.Record
	for cell := range strings.SplitSeq(cells, "|") {
		sample = append(sample, row(header, cell))
	}
	return Settle(sample, Rules{})
}

func list(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == '\n' || r == '\t' })
}

func TestHeadersAndValues(t *testing.T) {
	for _, c := range []struct {
		want           record.Treatment
		cells, headers string
	}{
		{"NAME", "真壁 千景|Ann Lee", `氏名,氏　名,患者氏名,患者氏名(カナ),患者氏名（漢字）,ｶﾅ氏名,ﾌﾘｶﾞﾅ,患者カナ,氏名カナ,姓,名,名前,お名前,患者名,主治医,担当者
			担当医名,担当,緊急連絡先氏名,家族氏名2,顧客名,name,NAME,patient_name,PATIENTNAME,firstName,Last Name,patient.name,name.family
			emergency_contact.name,Attending,Name of Patient,created_by,患者,patient.info.name,患者の名前,name_kana`},
		{"ID", "00123|A-456", `患者ID,患者ＩＤ,患者番号,患者No.,カルテ番号,保険証番号,被保険者番号,マイナンバー,職員コード,注文番号,MRN,mrn,id,ssn
			patientId,PATIENTID,patient.id,Medical Record Number,order_id,Account #,note_id,患者`},
		{"DATE", "2024/4/1|R5.4.1|20240401", `生年月日,生年月日(西暦),入院日,退院日時,手術日,日付,dob,D.O.B.,Date of Birth,birthDate,admission_date
			Date of Admission,created_at,visitdate`},
		{"ADDRESS", "架空市月見町3|000-0012", `住所,住所1,現住所,住所カナ,郵便番号,〒,市区町村,address,Address Line 1,zip,ZIP Code,postal_code,address.city`},
		{"PHONE", "03-0000-4821|9000001234", `TEL,ＴＥＬ,℡,電話,電話番号,携帯,携帯電話番号,FAX番号,連絡先,連絡先(電話),緊急連絡先,phone,Phone Number,tel_no`},
		{"EMAIL", "a@example.jp", `メール,メールアドレス,Eメール,E-mail,email_address,連絡先`},
		{"AGE", "45|94", `年齢,年齢(歳),入院時年齢,age,Age (years),age_at_admission`},
		{"FACILITY", "山田病院|慈恵", `紹介元,紹介元医療機関,病院名,勤務先,hospital,facility_name`},
		{"URL", "192.0.2.1", `IPアドレス,ip_address`},

		{"text", "なんとか|something", `薬剤名,薬剤名カナ,病名,検査名,診療科,商品名,件名,薬の名前,病棟名,file_name,filename,drug.name,testName,曜日
			address.state,stage,dosage,hotel,valid,部署名,subject,user_agent,患者情報,備考,性別,入院日`},
		{"text", "アムロジピン|ロキソニン錠60mg|フェンタニル", `name,名称,items.name`},
		{"text", "長女に連絡済み|不在のため伝言を残した|03-0000-4821", `連絡先,担当,メール,電話`},
		{"text", "Left a message with the daughter|He will call back", `contact,provider,email`},
		{"text", "有|有|0", `メール,携帯,家族,紹介元`},
		{"text", "1|2|3", `No,連番`},
		{"keep", "1|20|3150", `名,lipid,uric acid,#1,山田病院,医師,入院患者,青森県,3日,IL-6`},
		{"keep", "5-9|<0.3|2+|1,204|36.5 H|18400", `沈渣,x`},
		{"keep", "1203311|1207488|1211665|1216042|1221913", `累積陽性,Recovered`},
		{"ID", "1203311|1207488|1211665|1216042|1221913", `KJNO,#1,受付`},
		{"DATE", "45,089|45,102", `検査日`},
		{"text", "4/18|4/19|5/2", `x`},
		{"text", "530-8201|612-9044", `x`},
		{"text", "48213|51937|60754", `x`},
		{"DATE", "1699956000|1700042400123", `ts,time,記録時刻,created_at`},
		{"NAME", "岸|堀|大庭|篠崎 恵", `外回り,x`},
		{"NAME", "Helen Brooks|Raj Mehta|Novak, Peter", `scrub,x`},
		{"text", "東|西|南", `x`},
		{"text", "青森|秋田|宮崎|福島", `x`},
		{"text", "Cardiology|Day surgery|Oncology", `x`},
		{"keep", "12|65.5|120/80", `在院日数,体重,体重(kg),HbA1c,血圧,投与量(mg/日),月齢,年齢(月),gestational_age,number of patients,病日`},
		{"keep", "I10|E11.9", `ICD,ICD-10,ICD10コード,病名コード,diagnosis_code,検査ID`},
		{"keep", "3D046000001920402|160010010", `検査ID,検査コード`},
		{"keep", "4987123456789|2171022F1029", `JAN,JANコード,YJコード,レセプト電算コード,薬剤ID,product_id`},
		{"keep", "1234567|2345678", `金額,請求額,amount`},

		{"ID", "20481234|77120045|-", `#1,KJNO,検査ID,番号,foo`},
		{"ID", "00123|04567", `#1`},
		{"DATE", "19500401|20241228", `#1`},
		{"PHONE", "09000001234|08000005678", `#1`},
		{"keep", "1200000|3450000", `#1`},
		{"text", "1234567|89012345|345", `#1`},
	} {
		for _, header := range list(c.headers) {
			if got := settleOne(header, c.cells).Columns[0]; got.Treatment != c.want {
				t.Errorf("%s over %s: got %s (%s), want %s", header, c.cells, got.Treatment, got.Why, c.want)
			}
		}
	}
}

func TestIsHeader(t *testing.T) {
	for _, cell := range list(`氏名,患者氏名(カナ),ﾌﾘｶﾞﾅ,住所1,薬剤名,病名,診療科,備考,在院日数,体重(kg),HbA1c,ICD-10,No.,入院日,patient_name,Date of Birth,notes`) {
		if !IsHeader(cell) {
			t.Errorf("%s is a header", cell)
		}
	}
	for _, cell := range append(list(`山田病院,佐藤医師,3月5日,1日,真壁,春日,患者ID 00123,氏名(真壁),a@mail,内科,自宅,2024年度 入院患者一覧,David,I10,45`), "") {
		if IsHeader(cell) {
			t.Errorf("%q is no header", cell)
		}
	}
}

func TestSubject(t *testing.T) {
	const headers = "id|注文番号|職員ID|患者ID|カルテ番号|氏名"
	for _, c := range []struct{ flag, cells, want string }{
		{"", "1|2|3|Ａ０１|5|真壁", "a01"},
		{"", "1|2|3|不明|5|真壁", ""},
		{"カルテ 番号", "1|2|3|4|5|真壁", "5"},
		{"ID", "1|2|3|4|5|真壁", "1"},
		{"氏名", "1|2|3|4|5|眞壁", "真壁"},
	} {
		rules, err := ParseRules(nil, c.flag)
		if err != nil {
			t.Fatal(err)
		}
		r := row(headers, c.cells)
		plan := Settle([]record.Record{r}, rules)
		if plan.Apply(&r); r.Subject != c.want {
			t.Errorf("%+v: got %q", c, r.Subject)
		}
	}
}

func treatments(p *Plan, r record.Record) string {
	p.Apply(&r)
	var all []string
	for _, f := range r.Fields {
		all = append(all, string(f.Treatment))
	}
	return strings.Join(all, " ")
}

func TestApplyAfterJSON(t *testing.T) {
	rules, err := ParseRules([]string{"ｍｅｍｏ = Drop", "氏名=keep", "x=y＝氏名", "secret=drop"}, "")
	if err != nil {
		t.Fatal(err)
	}
	const headers = "Memo|氏名|x=y|住所|体重|ICD"
	saved, err := json.Marshal(Settle([]record.Record{row(headers, "a|b|c|d|60|I10")}, rules))
	if err != nil {
		t.Fatal(err)
	}
	var plan Plan
	if err := json.Unmarshal(saved, &plan); err != nil {
		t.Fatal(err)
	}
	heading := row(headers, headers)
	heading.Heading = true
	keys := row("住所|secret", "住所|secret")
	keys.Fields[0].Kind, keys.Fields[1].Kind = record.KindKey, record.KindKey
	for want, r := range map[string]record.Record{
		"drop keep NAME ADDRESS keep keep": row(headers, "a|b|c|d|60|I10"),
		"drop keep NAME ADDRESS text text": row(headers, "a|b|c|d|09000001234|真壁さんに確認"),
		"drop text text text text text":    heading,
		"text drop":                        keys,
		"DATE drop text text":              row("patient.dob|secret.a|secrets|", "a|b|c|d"),
	} {
		if got := treatments(&plan, r); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestParseRulesRefuses(t *testing.T) {
	for _, columns := range [][]string{{"氏名"}, {"=NAME"}, {"氏名="}, {"氏名=DRUG"}, {"氏名=nmae"}, {"tel=keep", "TEL=drop"}} {
		if _, err := ParseRules(columns, ""); err == nil {
			t.Errorf("%q accepted", columns)
		}
	}
}

func TestUnmatched(t *testing.T) {
	rules, err := ParseRules([]string{"memo=drop", "patient=drop", "備孝=drop"}, "患者No")
	if err != nil {
		t.Fatal(err)
	}
	if got := rules.Unmatched([]string{"Memo", "patient.name", "備考"}); !slices.Equal(got, []string{"備孝", "患者no"}) {
		t.Errorf("got %q", got)
	}
}
