package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/learning/training"
)

// The site is a fictional rehabilitation ward. These are the words that recur in it.
var recurring = map[string]struct {
	label record.Label
	words string
}{
	"staff":    {record.Name, "東風平 五百蔵 薬袋 御手洗 一番ヶ瀬 九十九 四月朔日 栗花落 左右田 行方 明日 温水 大工 米 中川 藤原 ゴンザレス サリ"},
	"nickname": {record.Name, "こっちー いおろ みなえ つくも ぬっくん ゴンちゃ"},
	"facility": {record.Facility, "潮騒 みなも苑 凪の家 県中 北リハ 汐入診療所 ぽぷら はまゆう第二 浜医セ 灯台館 かもめ薬局 一歩"},
	"regimen":  {record.Regimen, "柏木式 浜松メニュー 南雲体操 ミドリ食 高橋セット 朝倉パス マリー浴"},
	"test":     {record.Test, "成瀬スコア 若松チェック ケンタ表 三浦分類"},
}

// ownWays are the site's ways of writing the names of patients and visitors.
var ownWays = []string{
	"{room}-{bed} {surname} 全介助／{room}-{bed} {surname} 見守り",
	"入浴順 {kana}→{kana}→{kana}",
	"{room}{katakana} 配膳注意 {room}{katakana} 禁食",
	"面会簿≫{given}({relation}) {time}",
	"面会簿≫{kana}({relation}) {time}",
	"洗濯物 持ち帰り済 〆{kana}",
	"同意書 受領 〆{surname}",
	"連絡アプリ *{romaji} 既読、返信まち",
	"送迎 *{romaji} に依頼ずみ",
	"同室 {kana}←→{kana} 席を離す",
	"鍵あずかり［{given}］",
}

var siteSentences = []string{
	"{staff}より申し送りあり。", "{staff}と2人で移乗した。", "装具の件は{staff}へ。", "{staff}Dr回診、指示変更なし。",
	"{staff}PTと歩行訓練。", "{nickname}に確認ずみ。", "夜勤は{staff}・{staff}。", "{facility}から空きの連絡。",
	"退院先は{facility}で調整中。", "{facility}へ情報提供書を送付。", "{date}に{facility}の実調あり。", "{facility}受診は{date}。",
	"{regimen}を継続。", "本日より{regimen}に変更。", "{regimen}は午後に実施。", "{test}は前回と同じ。", "{test}で再評価する。",
}

var ordinarySentences = []string{
	"夜間は良眠。", "朝食は主食8割、副食全量。", "体温36.6度、血圧124/70。", "右膝の痛みは軽くなっている。", "排便は2日なし、腹部は平坦。",
	"歩行器で廊下を2往復した。", "むせ込みなく内服できた。", "トイレ動作は見守りで可能。", "表情は穏やかで、テレビを見て過ごす。",
	"「早く家に帰りたい」と話す。", "仙骨部の発赤は消えた。", "アムロジピン5mgを継続。", "脳梗塞後の左片麻痺は変わりない。",
	"ふらつきがあり、センサーマットを使う。", "水分をすすめ、200mL飲んだ。", "更衣は一部介助。", "パーキンソン病のため朝は動きが鈍い。",
	"{relation}の{given}さんが来院。", "{surname}さんと談話室で話していた。", "次回の面談は{date}。", "{relation}の携帯は{phone}。",
	// The site's marks also stand beside words that are no names.
	"移動 ベッド→車いす→トイレ", "食形態 きざみ→ふつう", "持ち物［めがね］［つえ］", "*とろみ 忘れずに", "書類の〆切は来週。", "*check 血糖",
}

// Surnames are composed of two halves, so that no patient or visitor need share one.
var (
	firstHalves = strings.Fields(`青:あお:ao 赤:あか:aka 秋:あき:aki 浅:あさ:asa 池:いけ:ike 石:いし:ishi 稲:いな:ina 今:いま:ima
		岩:いわ:iwa 上:うえ:ue 内:うち:uchi 梅:うめ:ume 奥:おく:oku 笠:かさ:kasa 片:かた:kata 金:かね:kane 北:きた:kita 栗:くり:kuri
		黒:くろ:kuro 笹:ささ:sasa 篠:しの:shino 下:しも:shimo 杉:すぎ:sugi 関:せき:seki 高:たか:taka 竹:たけ:take 土:つち:tsuchi
		寺:てら:tera 富:とみ:tomi 豊:とよ:toyo 永:なが:naga 西:にし:nishi 花:はな:hana 浜:はま:hama 平:ひら:hira 広:ひろ:hiro
		福:ふく:fuku 藤:ふじ:fuji 古:ふる:furu 星:ほし:hoshi 堀:ほり:hori 松:まつ:matsu 丸:まる:maru 水:みず:mizu 宮:みや:miya
		安:やす:yasu 横:よこ:yoko 吉:よし:yoshi 米:よね:yone 若:わか:waka`)
	secondHalves = strings.Fields(`田:だ:da 川:かわ:kawa 山:やま:yama 野:の:no 本:もと:moto 村:むら:mura 井:い:i 原:はら:hara
		沢:さわ:sawa 島:しま:shima 崎:さき:saki 岡:おか:oka 木:き:ki 谷:たに:tani 口:ぐち:guchi 尾:お:o 浦:うら:ura 倉:くら:kura
		森:もり:mori 橋:はし:hashi`)
	givenNames = strings.Fields(`和子 節子 幸子 洋子 久美子 由美 恵 直美 智子 真由美 裕子 香織 彩 舞 美穂 千尋 さくら ひとみ みどり あゆみ
		ゆかり めぐみ 光 泉 薫 忍 渚 歩 誠 浩 隆 茂 勇 清 実 進 学 修 剛 徹 健一 大輔 拓也 直樹 哲也 和也 翔太 雄一 正人 秀樹
		トシ ハル キヨ フミ ミツ ウメ 文江 春代 富美子 八重 律 望 司 円 要 環 巧 希 稔 守 昇 保`)
	relations = strings.Fields("長男 長女 次男 次女 妻 夫 孫 姪 妹 友人")
	slot      = regexp.MustCompile(`\{[a-z]+\}`)
)

// An author writes the site's notes.
type author struct {
	*rand.Rand
	// unused numbers the surnames that nobody has had yet.
	unused []int
}

// writeNotes returns the site's first n notes. The same seed gives the same notes.
func writeNotes(seed uint64, n int) []labelled.Document {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	notes := make([]labelled.Document, n)
	for i := range notes {
		notes[i] = training.ParseMarked(slot.ReplaceAllStringFunc(a.outline(), a.fill))
	}
	return notes
}

func (a *author) outline() string {
	var sentences []string
	for _, i := range a.Perm(len(ordinarySentences))[:4+a.IntN(4)] {
		sentences = append(sentences, ordinarySentences[i])
	}
	for range 1 + a.IntN(3) {
		sentences = append(sentences, a.pick(siteSentences))
	}
	for range 1 + a.IntN(2) {
		sentences = append(sentences, a.pick(ownWays))
	}
	a.Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	note := "{date} {surname}様\n"
	for _, s := range sentences {
		if !strings.HasSuffix(s, "。") {
			s = "\n" + s + "\n"
		}
		note += s
	}
	return strings.ReplaceAll(note+"\n"+a.pick([]string{"〆{staff}", "〆{nickname}", "記録 {staff}"}), "\n\n", "\n")
}

func (a *author) pick(words []string) string { return words[a.IntN(len(words))] }

func (a *author) fill(slot string) string {
	mark := func(s string, label record.Label) string { return "⟦" + s + "|" + string(label) + "⟧" }
	switch name := strings.Trim(slot, "{}"); name {
	case "surname":
		return mark(a.surname(0), record.Name)
	case "kana":
		return mark(a.surname(1), record.Name)
	case "katakana":
		return mark(strings.Map(text.ToKatakana, a.surname(1)), record.Name)
	case "romaji":
		return mark(a.surname(2), record.Name)
	case "given":
		return mark(a.pick(givenNames), record.Name)
	case "date":
		return mark(fmt.Sprintf("%d/%d", 1+a.IntN(12), 1+a.IntN(28)), record.Date)
	case "phone":
		return mark(fmt.Sprintf("090-0000-%04d", a.IntN(10_000)), record.Phone)
	case "relation":
		return a.pick(relations)
	case "room":
		return strconv.Itoa(301 + a.IntN(15))
	case "bed":
		return strconv.Itoa(1 + a.IntN(4))
	case "time":
		return fmt.Sprintf("%d:%d0", 13+a.IntN(6), a.IntN(6))
	default:
		return mark(a.pick(strings.Fields(recurring[name].words)), recurring[name].label)
	}
}

// surname returns a new surname in kanji (0), hiragana (1) or Latin letters (2).
func (a *author) surname(script int) string {
	if len(a.unused) == 0 {
		a.unused = a.Perm(len(firstHalves) * len(secondHalves))
	}
	n := a.unused[0]
	a.unused = a.unused[1:]
	return strings.Split(firstHalves[n/len(secondHalves)], ":")[script] + strings.Split(secondHalves[n%len(secondHalves)], ":")[script]
}
