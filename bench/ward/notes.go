package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/record"
)

var (
	// In the text that is written here, {N…} is a name, {D…} a date and {F…} a facility.
	labels   = map[byte]record.Label{'N': record.Name, 'D': record.Date, 'F': record.Facility}
	surnames = strings.Fields("佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 松本 井上 木村 清水 森 原 東 南 泉 関 榊 要")
	// Each is a flower or a name, as its heading says.
	flowers    = strings.Fields("さくら すみれ")
	facilities = strings.Fields("青葉台病院 月見クリニック 桜ヶ丘医院 ひだまりの家 ほほえみ苑")
	diseases   = strings.Fields("高血圧症 2型糖尿病 橋本病 心房細動 慢性腎臓病 川崎病 誤嚥性肺炎 大腿骨頸部骨折")
	drugs      = strings.Fields("アムロジピン メトホルミン ワルファリン ツムラ大建中湯 マグミット")
	states     = strings.Fields("食事は全量を摂取 食事は半量を摂取 むせ込みなし 夜間は良眠 中途覚醒あり 創部の発赤なし 下腿に軽度の浮腫 湿性の咳が続く 排便あり 歩行器で病棟を一周 腰の痛みを訴える 表情は穏やか")
)

type writer struct{ *rand.Rand }

func (w writer) pick(words []string) string { return words[w.IntN(len(words))] }
func (w writer) name() string               { return "{N" + w.pick(surnames) + "}" }

// standing has what is pasted from day to day, each with a way to write it anew.
func (w writer) standing() []func() string {
	return []func() string{
		func() string {
			return fmt.Sprintf("【経過】{D%d月%d日}に発熱と食欲の低下があり、{F%s}から紹介されて入院した。", 1+w.IntN(12), 1+w.IntN(28), w.pick(facilities))
		},
		func() string {
			return "以前から" + w.pick(diseases) + "があり、かかりつけの" + w.name() + "先生のもとで" + w.pick(drugs) + "を続けていた。\n"
		},
		func() string {
			return "【問題】\n#1 " + w.pick(diseases) + "：内服を継続して経過をみる\n"
		},
		func() string { return "#2 " + w.pick(diseases) + "：週に一度の採血で確認する\n" },
		func() string { return "#3 廃用症候群：理学療法士の" + w.name() + "が訓練を担当\n" },
		func() string {
			return "【家族】キーパーソンは長女の" + w.name() + "さんで、週に二回ほど面会に来られている。"
		},
		func() string {
			return "退院した後の生活については、ケアマネジャーの" + w.name() + "と相談を進めている。\n"
		},
		func() string {
			if w.IntN(2) == 0 {
				return "本人がよく話題にする孫の呼び名\n{N" + w.pick(flowers) + "}\n"
			}
			return "本人がよく話題にする好きな花\n" + w.pick(flowers) + "\n"
		},
		func() string {
			// A line end falls inside the word.
			if w.IntN(2) == 0 {
				return "休みの日の楽しみについて尋ねると、昔から{N山\n本}さんと出かけることだと話す。\n"
			}
			return "休みの日の楽しみについて尋ねると、昔から山\n登りに出かけることだと話す。\n"
		},
		func() string {
			return "【方針】状態が落ち着けば{F" + w.pick(facilities) + "}への転院を調整する予定である。転倒と転落に注意し、移動のときは必ず付き添うこと。\n"
		},
	}
}

// today is what is written anew in each note.
func (w writer) today(day int) string {
	return fmt.Sprintf("【本日】{D4月%d日}、体温%.1f度、血圧%d/%d、%s。%s、%s。\n", day, 36+w.Float64()*2, 100+w.IntN(60), 55+w.IntN(35),
		w.pick(states), w.name()+"医師の回診があり"+w.pick(states), w.pick(states))
}

// A note is a text with its true identifiers.
type note struct {
	patient, text string
	identifiers   []record.Span
}

// wardNotes returns each day's note on each patient. It is the day before's, in which each standing
// line is written anew with the chance change, often with one name changed, and a new line for the day.
func wardNotes(seed uint64, patients, days int, change float64) (notes []note) {
	w := writer{rand.New(rand.NewPCG(seed, 1))} //nolint:gosec // The same ward every time.
	standing := w.standing()
	charts := make([][]string, patients)
	for day := range days {
		for patient := range charts {
			for i, write := range standing {
				if day == 0 {
					charts[patient] = append(charts[patient], write())
				} else if w.Float64() < change {
					charts[patient][i] = write()
				}
			}
			last := len(standing) - 1
			notes = append(notes, parse(fmt.Sprintf("P%04d", patient), strings.Join(slices.Insert(slices.Clone(charts[patient]), last, w.today(day%28+1)), "")))
		}
	}
	return notes
}

func parse(patient, written string) note {
	n := note{patient: patient}
	for {
		before, rest, found := strings.Cut(written, "{")
		if n.text += before; !found {
			return n
		}
		identifier, after, _ := strings.Cut(rest[1:], "}")
		start := utf8.RuneCountInString(n.text)
		n.identifiers = append(n.identifiers, record.Span{Start: start, End: start + utf8.RuneCountInString(identifier), Label: labels[rest[0]]})
		n.text, written = n.text+identifier, after
	}
}

func writeCSV(to io.Writer, notes []note) error {
	rows := [][]string{{"患者ID", "看護記録"}}
	for _, n := range notes {
		rows = append(rows, []string{n.patient, n.text})
	}
	return csv.NewWriter(to).WriteAll(rows)
}
