package pattern

import (
	"testing"

	"nanashi/internal/record"
)

func TestDates(t *testing.T) {
	check(t, record.Date, `
		«3/7»入院。在胎31 3/7週、MMT 4/5、1/2錠
		WBC 3300-8600、輸液 100-200-1000 mL、«2025-03-14»
		«2024年12月28日»と«平成31年4月28日»、«令和元年5月»、«㍻３年６月１日»、«昭55.3.2»、«Ｒ６．１２．２»、«R05/04/01»、«H.30.4.1»
		«二〇二三年六月二十八日»、«令和六年十二月三十一日»、«3月末日»、«2021年3月»頃、«2024(令和6)年4月1日»、«令和 6年 4月 1日»
		«4/1»-«4/5»、«4月1日»~«3日»、«4月1日»(月)から«5日»、«4/1»~«5»、«2024/4/1»-«2024/4/5»、«2024.4.1»~«4.5»
		«4月1日»、3日間休み。«5月2日»、1日3回
		«2024-04-01»T10:30:00、«2024/ 4/ 1»、«2024/04»、«20240401»、«202404011030»、scan_«20240401».pdf
		«2024-04-01»-«2024-04-05»
		生年月日: «3550302»
		生年月日: «S550302»
		検査日: «240401»
		«昭和4年»生まれ、«1932年»生、«S29»生、生年: «1950»、2020年生存率
		«4.1»(月)に受診。«2.14»に転倒、«くがつとおか»、«R5.10»より、Smith/«H28.4.1»
		«March 3, 2024», «3 March 2024», «march 3rd»
		«Nov. 2024», «Aug '22», «06JUN2024», «15-Jan-24», «2024-Mar-03», «March 3-5, 2024», «Sept 3»
		the «3rd of February», the «twelfth of January», «may second twenty twenty four», «March of 2021»
		DOB «02/17/1956», «17.02.1956», «2-17-56», seen «14/6», on «3/4», exp «08/27», born in «1931», «04/2024»
		DOB: «02171956»
		«2024年4月1日»10時、«４月１日»（火）、«令和6年度4月»、«R6年4月1日»、«24年4月1日»、«H30年4月»
		«Mar. 3rd, 2024», Monday, «April 1, 2024» at 10:30, «1st Jan 2024», «JAN 5», «12/25/2024», «25/12/2024», «2024.04.01»
		date_of_birth: «1956-02-17»
		CT«4/12»施行、«4/12»am入院、«2024年4/1»、«2024年4~6月»、術後«3/10»に抜糸、失神(«H5.3»)
		入院日: «3/4»`)
}

func TestAges(t *testing.T) {
	check(t, record.Age, `
		«94歳»、«九十四歳»、«102才»、«百二歳»、«90代»女性、«90歳代»、享年«96»、«94»F、«94»男、«94歳»6か月
		年齢: «94»
		F/«94»、(«94»・女)、«90台»女性, a «92» yr male
		«94» y/o, «94»yo, «94»yoF, «94»-year-old, aged «94», «94» years of age, «ninety-four»-year-old, «91» M, in her «90s»
		a «one hundred and two» year old, her «100th» birthday, Mrs Carbone, «96», and his father is «92»
		真田氏(«95»)、房江さんは«90»になり`)
}

func TestPhones(t *testing.T) {
	check(t, record.Phone, `
		梶浦様の連絡先は«090-0000-1234»
		番号«09000001234»、至急
		℡«０９０－００００－５６７８»、«０９０ー００００ー５６７８»
		自宅TEL«03-0000-4821»まで
		«03(0000)4821»、«(03)0000-4821»、«0120-000-123»、«060 0000 1234»、«+81-90-0000-1234»、«+81 (0)3 0000 4821»、«090.0000.1234»
		電話«〇七五-二二一-六三八〇»、«0748の62の3391»、TEL «22-4170»、FAX:«0000-4821»
		内線«1234»、PHS «5678»、(内«230»)、«090-0000-1234»/«03-0000-4821»
		«090-0000-1234» «090-0000-5678» 本人
		«(417) 555-0191», «615.555.0172», «1-800-555-0176», «972-555-0135 ext 204», «555-0142», pager «4471», x«2041»
		«07700 900342», «020 7946 0958», «+44 20 7946 0958», «(02) 5550 4418», «0491 570 156», «+33 1 23 45 67 89»
		携帯 «090 0000 1234»、«0300004821»、☎«03-0000-4821»(代)、«03 - 0000 - 4821»、«+819000001234»、«(+81) 90-0000-1234»
		«03-0000-4821/4822», «011 44 20 7946 0958»
		phone_number: «4175550191»
		call «five one five five five five oh one four two»`)
}

func TestAddresses(t *testing.T) {
	check(t, record.Address, `
		県営住宅から転居。«青葉町2-8» 鵜飼宅に同居
		〒«000-0012» «架空市月見町3-4-5 コーポ楓203号室»
		«000-0012» «東京都架空区緑が丘二丁目3番4号»に在住
		住所«埼玉県さいたま市緑区三室1874番地の2»、«札幌市中央区南2条西7丁目5 第3北洋ビル4F»
		自宅は«茨城県つくば市みどりの1-2-3»です。«架空郡月見村大字星野123»へ転居
		«大阪府 架空市 月見町 1-2-3-405»、«本町四丁目»の、«メゾン白鳥302»
		«京都市中京区寺町通御池上る上本能寺前町488»
		住所: «月見台3-4-5»
		«北海道架空郡月見町字星野12番地3»、«千葉県架空市月見1丁目2番3-405号»、«架空市ひかり台3-4»に住む
		«東京都港区月見1-2-3 サンライズタワー 12F»、«架空市月見町3丁目4-5 さくらハイツ201»
		«1600 Pennsylvania Avenue NW, Washington, DC» «20500»; «221B Baker Street, London» «NW1 6XE»; «45 Oak Dr., Apt. 4, St. Paul, MN» «55101»
		«123 Main St. Springfield, IL» «62704»; «42 Martin Luther King Jr. Blvd». She left «9 Elm St». Then she fell.
		郵便番号: «0000012»
		«7731 Bellfort Ave #1408, Houston, TX» «77061-2214»
		lives at «12 Elm Street» with her son; «918 N WALNUT ST APT 2B, HUTCHINSON KS» «67501»
		«Flat 6, 18 Thornleigh Road, Stockport» «SK4 3QP», «PO Box 118, Halifax NS» «B0E 1H0»
		«8/41 Banksia Pde, Umina Beach NSW» «2257», at «88 linden st» today
		«350 5th Avenue, Suite 210⏎New York, NY» «10118»
		zip: «02139»; Shreveport, LA «71101»; «3-2-9 Tenjin, Chuo-ku, Fukuoka»
		«44.2706, -71.3033» and «50.112 N, 109.481 W»、北緯«35度41分22秒»`)
}

func TestEmails(t *testing.T) {
	check(t, record.Email, `
		CC: «u1@example.jp» «u2@example.jp» «u3@example.jp»
		連絡は«ｔａｒｏ．ｙ＠ｅｘａｍｐｌｅ．ｊｐ»まで。<«o'neil+a@mail.example.org»>, «090000012345@example.jp».
		write to «gail dot f at example dot com» or «gail[at]example.com»`)
}

func TestURLs(t *testing.T) {
	check(t, record.URL, `
		see «https://example.com/a?b=1&d=2024-04-01». («www.example.org/x»), «portal.example.jp», «t.co/a1»
		«https://example.jp/wiki/山田太郎»を参照。インスタ(«@yuna_0412»)、LINE ID: «tenohira»
		«198.51.100.24», «10.0.0.1:8080», «2001:db8::8a2e:370:7334»`)
}

func TestIDs(t *testing.T) {
	check(t, record.ID, `
		患者ID: «123»
		patient_id: «P0049»
		ID«00123456»、カルテNo.«12-3456»、個人番号«1234 5678 9010»、記号«1204» 番号«55» 枝番«01»、職員番号 «20190412»
		«123456789018»、«1234 5678 9018»、«TT4820917»、«UH48210397EA»、«2194-660382»、«5071-338246-9»
		手帳 第«118204»号、会員番号«依-1874»、受付No.«05-虐-0317»、«令和4年(家)第80312号»、普通 «3094417»
		予約番号 «QKMXZD»、受診者No «045»、****-****-****-«1234», the password is «sunshine».
		保険証 記号«あいう» 番号«187»
		MRN «40718826», MRN#«A-123», SSN «912-44-7031», «912-44-7031», NHS no «485 210 7734», NI no «QQ 41 27 63 B»
		Acct# «V00918273645», case «S23-18840», member ID is «XJK884201976», ref «BU/5521907», card ending «4471», Medicare «2953 81764 1»
		«4111 1111 1111 1111», «4980-1122-7364-0058», «3782 822463 10005», «550e8400-e29b-41d4-a716-446655440000», «A4:5E:60:C2:19:7B»
		password: «hunter», PW «Tr0ub4dor&3», PIN «4821», パスワードは「«さくら2024»」、暗証番号は«1234»です、username: «kmakabe»
		車は«品川 300 あ 12-34»、«なにわ580さ1234»、plate «8KLT402», plate «JRW 5528»`)
}

func TestBareAges(t *testing.T) {
	check(t, record.Age, `
		Pearl is «101» and well. PT IS «93», BROUGHT IN. At «94» she still gardens. Not bad for «92».
		A FEMALE OF «NINETY-SIX» SEATED. RM 92 MALE «95». He lived to «a hundred and two».
		Happy «90th»! She is in her «ninety-third» year and will be «94» in the spring.
		«94»で手術は無理。母は今年«97»。御年«98»。«卒寿»の祝い、«百寿»を迎えた。満«九十»。父は«90»超。フミは«93»、独居
		Chloride is 101. Her pulse is 96. She was tachycardic at 104. He is ninety two kilos. She is 94 on room air.
		Weight on the 90th centile, in nineteen ninety-two, pressure one forty over ninety.
		白寿荘に入所。鎖骨上(104)、頸部傍食道(101)。サチュは94で経過。血糖は朝、98で安定`)
}

func TestAccountsAndHosts(t *testing.T) {
	check(t, record.URL, `
		インスタなら «mio_k.0101»、Xのアカウントは«tarou99»、Discord «kuro#4412», my insta is «jo.bakes», gamertag «NightOwl77»
		«emr.ward5.internal», «hana.clinic», server «emr-db01», website: «okafor.bakery», «\\files01\\ward\\list.xlsx»
		PICC line 5Fr, Zoom meeting today, Instagram use daily, x 10days, ラインはCVC1本, Ig G4, Facebook: uses it daily`)
}

func TestShortNumbers(t *testing.T) {
	check(t, record.Phone, `
		短縮番号«12»、bleep «2231», speed dial «44»、見かけたら«31-5520»へ、«98860 41273»`)
	check(t, record.ID, `
		見守り(«AB-0135»)、armband «CCT5512», ticket #«48213», user «j.okoro» locked`)
}

func TestTalliesAndCitationsAreKept(t *testing.T) {
	check(t, "", `
		pN1(2/18)、川崎病 5/6項目、後方1/3、ささやき声4/6、#251 3/14、#3 4+3 7/15
		Timothy grass 8/20, Ishihara 9/14, hydrocortisone 10/5/2.5, Lancet 2019 Mar 3;393:12-19, G2R2B1A0S1`)
}

func TestLookalikesAreKept(t *testing.T) {
	check(t, "", `
		Potassium is 4.1 and Bicarb is 24. Lactate is 95. Osmolality is 100. Vitamin D is 92. Folate is 96. Compliance is 95.
		Her B12 is 98. PT is 93% of normal. He walked 100 and rested. She is on 100 of sertraline. He is at 100 mg.
		Increase sertraline, she will be on 100 daily. Lantus will be 100 nightly. Keep him at 90 for the transfer.
		Dispense ninety. Quantity, ninety. Head of bed at 90. Ninety percent of meals. Ninety-day supply. She is ninety minutes late.
		IV drug user x10yrs, heroin user 20yrs, wheelchair user s/p THA, check HbA1c, check CA125, check 1200, CAD s/p CABG2019
		Zoom H1N1 lecture, signal T2-weighted, Facebook COVID19 group, link between.them, host CD34 cells, portal vein.patent
		CAD 3VD, transmitter G6, 登録 2019年、連絡 1430、連絡 10:30、店 1500円、短縮 20mm、QT短縮 320、下肢短縮 15、paged 1430, paged x2
		ケアは100で実施。リハは90で終了。母の血圧は高く、今朝は98だった。妻は100だけ払った。ヘパ 100、テオ 100、
		ラインはPICC、LINEはOK、インスタはNG、Zoom: done, X線 T2WI、dial 100`)
	check(t, record.Date, `
		#1 «4/12»より発熱、cN0 «4/12»手術、次«5/20»、後方視的に«4/12»から`)
}

func TestBareDays(t *testing.T) {
	check(t, record.Date, `
		通院は«6月» «3»、«10»、«17»~«19»。«8月»の«2»・«9»は休み
		書類は«15»までに提出。咳は«6»の夜に出た。湿布を«22»から使用。«14»(木)に来所
		|«12»火|«13»水|
		visits «2» + «9 Nov»
		件数は«5月» 12、3回。週3(火・木)で利用。NRSは12から低下。用量は20から10へ`)
}

func TestDateFields(t *testing.T) {
	check(t, record.Date, `
		Date: «6.21»、採血日: «7-2»、日付: «0308»、Date of surgery: «2/3»
		Update: 6.21, LV EDD: 5.2, 5日: 3.4`)
}

func TestAgesInFormsAndBirthdays(t *testing.T) {
	check(t, record.Age, `
		Pt«96»y/o、来週«93»の誕生日、«97»回目の誕生日
		Age/Sex: «91» Yrs / F
		Age (yrs): «93»
		Patient is «92» yrs. She will turn «95» soon
		in the family for 90 years, built 95 years ago, age/sex: 64 yrs`)
}

func TestTicketsAndPagers(t *testing.T) {
	check(t, record.ID, `
		チケット «73015»、card «0231»、TeamViewer «527 904 316», specimen barcode «4901234567890»`)
	check(t, record.Phone, `
		pager «07 263», pager «2231» 100 mg given`)
}

func TestProductsAndPairedValuesAreKept(t *testing.T) {
	check(t, "", `
		バーコード 4901234567894、14901234567891、cat. no. 7305512, part number 8841207, GTIN 00312345678906
		登録番号 UMIN000012345、chr12:25398281-25398290
		異常は6/20細胞、seen in 11/20 metaphases
		AST/ALT 11/14、IPAP/EPAP 12/5。E/V/M: 3/4/5.`)
	check(t, record.Date, `
		AST/ALT «11/14» 25/31、BUN/Cr «6/15»に再検、PT/OT «6/15»、«6/20»細胞診`)
}
