package column

import "strings"

// A sense is what a word means in a header. The last word of a header decides,
// and the word before it, its owner, says whose name or number that is.
type sense int

const (
	unknown sense = iota

	// Words that say what a column holds.
	personName
	birthDate
	date
	age
	address
	phone
	email
	contact
	url
	identifier
	subjectNumber
	code
	measurement
	// moment is a time of day, or a date if its values count from an epoch.
	moment
	prose

	// Words that need an owner.
	nameOf
	idOf
	numberOf

	// Owners. Some also head a column alone: 主治医, 紹介元.
	subject
	// dossier owns a subject's number, but alone it heads text: カルテ, subject.
	dossier
	person
	facility
	paper
	exam
	thing

	// qualifier is any other word that is at home in a header.
	qualifier
	// modifier is a last word that changes nothing: 氏名カナ, phone.value.
	modifier
	// reading is a modifier that alone means a name: フリガナ.
	reading
)

// Words are folded, in lower case and without spaces.
var wordLists = map[sense]string{
	personName: `氏名 姓名 姓 苗字 名字 旧姓 お名前 ご芳名 署名 宛名 名義 名義人 イニシャル ニックネーム セイ メイ
		firstname lastname givenname familyname middlename fullname maidenname surname forename nickname preferredname
		legalname namefirst namelast namegiven namefamily namemiddle namefull fname lname initials shimei namae myoji`,
	birthDate: `生年月日 誕生日 出生日 生年月 生年 dob birthdate birthday dateofbirth birthyear yearofbirth yob seinengappi`,
	date: `日 日付 年月日 日時 年月 月日 date dates dt datetime timestamp dod dos ymd hizuke createdat updatedat deletedat
		admittedat dischargedat recordedat sentat admittime dischtime charttime admitted discharged born died`,
	age: `年齢 年令 年代 年齢層 年齢階級 age ageyears ageinyears agegroup ageband nenrei`,
	address: `住所 所在地 居住地 居所 本籍 本籍地 出生地 出身地 郵便番号 郵便 〒 都道府県 県 市区町村 市町村 町域 番地 建物 最寄駅 最寄り駅
		配送先 届け先 送付先 緯度 経度 address addr street city town county prefecture zip zipcode postcode postal
		birthplace placeofbirth hometown latitude longitude jusho jyusho`,
	phone:   `電話 携帯 内線 ファックス ファクス tel fax phs phone telephone cellphone mobile pager denwa`,
	email:   `メール メールアドレス メアド eメール mailアドレス 携帯アドレス email mail emailaddress mailaddress emailaddr mailaddr`,
	contact: `連絡先 アドレス contact contacts telecom cell extension`,
	url:     `url ホームページ ipアドレス website homepage ipaddress ipaddr twitter instagram`,
	identifier: `マイナンバー 個人番号 記号番号 保険証記号 被保険者記号 パスワード 暗証番号 ユーザー名 ユーザ名 アカウント名 macアドレス
		ssn socialsecurity mynumber passport password passcode username login npi uuid guid iban macaddress
		creditcard licenseplate driverslicense accession identifier`,
	subjectNumber: `mrn pid ptid usubjid subjid nhsnumber nhsno`,
	code: `icd icdcm jan yj hot hotコード jlac gs gtin ndc loinc snomed snomedct cpt hcpcs atc rxnorm rxcui dpc drg sku
		レセ電 レセ電算 レセプト電算 レセプト電算処理 レセプト電算処理システム レセプトコード 請求コード 薬価基準 厚労省 kコード`,
	measurement: `数 量 値 額 率 料 費 価 価格 代金 合計 小計 売上 年収 残高 身長 体重 血圧 体温 脈拍 心拍 血糖 腹囲 血小板 白血球 赤血球
		スコア 点 病日 月齢 日齢 週齢 骨年齢 肺年齢 血管年齢 期間 amount price cost charge charges fee total subtotal sales
		revenue salary income balance count quantity qty dose dosage score height weight bmi bp sbp dbp pressure pulse hr
		temp temperature spo hbac wbc rbc plt platelets hb hgb crp ast alt egfr glucose creatinine ldl hdl mmt viralload
		days weeks months hours minutes duration los lengthofstay gestationalage boneage bytes size population
		dna rna copies titer titre level concentration volume ratio percent`,
	moment: `時刻 時間 タイムスタンプ time ts epoch unixtime mtime ctime`,
	prose: `備考 所見 内容 本文 記事 記録 経過 主訴 現病歴 既往歴 家族歴 コメント メモ 摘要 要約 サマリ サマリー 件名 特記事項 自由記載 性別
		血液型 続柄 職業 転帰 結果 単位 用法 区分 種別 種類 分類 状態 有無 曜日 休日 平日 国籍 退院先 テキスト 理由 評価 部署名
		note notes comment comments memo remarks description summary narrative message title history complaint findings
		impression assessment sex gender race ethnicity status type result results outcome unit units country state
		reason relationship occupation useragent`,

	nameOf:   `名 名前 名称 name names nm`,
	idOf:     `id`,
	numberOf: `番号 コード 連番 通番 no number num nbr code codes cd # bango`,

	subject: `患者 患者様 患者さん 顧客 お客様 お客さま 会員 利用者 入居者 入所者 受診者 被験者 対象者
		patient patients pt customer customers cust client member participant resident person kanja`,
	dossier: `カルテ 診察券 症例 subject chart medicalrecord karte`,
	person: `主治医 担当医 執刀医 紹介医 依頼医 指示医 処方医 読影医 診断医 麻酔医 指導医 研修医 当直医 医師 先生 ドクター 看護師 薬剤師 技師 保健師
		療法士 栄養士 ケアマネ ケアマネジャー 相談員 担当 担当者 記載者 記録者 記入者 入力者 作成者 更新者 登録者 承認者 確認者 実施者 報告者
		依頼者 対応者 責任者 術者 投稿者 送信者 受信者 差出人 申込者 契約者 購入者 注文者 相談者 紹介者 代表者 保護者 配偶者 介護者 保証人
		被保険者 世帯主 キーパーソン 家族 本人 父 母 父親 母親 職員 社員 従業員 スタッフ ユーザー ユーザ
		doctor dr physician attending surgeon provider practitioner clinician pcp nurse pharmacist therapist prescriber
		author staff employee agent operator assignee owner sender recipient reviewer user guardian spouse mother father
		caregiver guarantor insured subscriber nextofkin kin createdby updatedby signedby enteredby orderedby`,
	facility: `紹介元 紹介先 転院先 転院元 搬送元 搬送先 医療機関 病院 医院 クリニック 薬局 施設 事業所 かかりつけ かかりつけ医 勤務先 会社 企業 法人
		学校 店舗 取引先 hospital clinic facility pharmacy institution organization organisation employer company school`,
	paper: `保険証 保険 保険者 被保険者証 受給者 受給者証 負担者 免許 免許証 旅券 カード 口座 アカウント 注文 受注 伝票 受付 予約 契約 請求 請求書 追跡
		検体 標本 病理 オーダー オーダ 依頼 処方箋 入院 受診 登録 管理 整理 問い合わせ 問合せ シリアル 車両 個人
		insurance policy medicare medicaid license licence card account acct order invoice receipt tracking ticket case claim
		encounter visit admission specimen sample serial plate record reservation booking transaction`,
	exam: `検査 test tests lab labs exam`,
	thing: `薬 薬剤 薬品 医薬品 成分 一般 病名 傷病 疾患 診断 手術 術式 処置 診療行為 レジメン 項目 商品 製品 品 品目 材料 診療科 科 部署 病棟 ファイル
		シート 文書 カテゴリ プラン drug drugs medication medications medicine med meds generic brand ingredient vaccine disease
		diagnosis diagnoses dx condition conditions problem problems allergy allergies procedure procedures regimen
		observation observations vital vitals item items product products category department dept ward file files
		attachment attachments sheet document table column field tag tags plan event service app model`,

	qualifier: `の ご お 自宅 緊急 現 旧 新 時 元 先 退院 来院 初診 再診 診察 診療 外来 死亡 発症 採取 採血 撮影 実施 記載 記入 入力 作成 更新 開始 終了
		購入 発送 対応 報告 投稿 最終 初回 次回 予定 在院 投与 回 金 単 主 日中 最高 最低 収縮期 拡張期 測定 看護 紹介 入所 退所 入会
		of at home work office primary secondary emergency billing shipping mailing referring admitting admit discharge
		birth death start end onset first last created updated collection report purchase chief clinical progress blood
		body heart rate systolic diastolic data records row rows entry resource attributes fields payload info details 情報`,
	modifier: `漢字 英字 英語 半角 全角 西暦 和暦 歳 必須 任意 kanji value text line lines display years yrs ms millis sec utc jst unix`,
	reading:  `カナ かな フリガナ ふりがな ヨミ よみ ヨミガナ よみがな 読み 仮名 読み仮名 振り仮名 ローマ字 kana furigana yomi romaji`,
}

var senses = func() map[string]sense {
	senses := map[string]sense{}
	for s, words := range wordLists {
		for word := range strings.FieldsSeq(words) {
			senses[word] = s
		}
	}
	return senses
}()
