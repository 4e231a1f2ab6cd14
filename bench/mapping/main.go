// Command mapping measures what a mapping adds to a run, and whether a subject's notes
// cost more the more there are. From the repository's root:
//
//	go run ./bench/mapping
//
// The runs use --fast, beside which a mapping weighs most.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"nanashi/bench/rig"
)

func main() {
	notes := flag.Int("notes", 120_000, "notes of the large file, each of which gives over eight rows of the mapping")
	flag.Parse()
	log.SetFlags(0)
	if err := measure(*notes); err != nil {
		log.Fatal(err)
	}
}

func measure(notes int) error {
	folder, err := os.MkdirTemp("", "nanashi-mapping")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // A temporary folder.
	w := rig.Workspace{Folder: folder}
	if w.Binary, err = rig.Build(folder); err != nil {
		return err
	}
	fmt.Println(rig.Machine())
	for _, run := range []struct {
		name, flags     string
		notes, subjects int
	}{
		{"one subject", "", 2_000, 1},
		{"one subject", "", 20_000, 1},
		{"no mapping", "", notes, 1 + notes*5/12},
		{"a new mapping", " --mapping mapping.csv", notes, 1 + notes*5/12},
		{"continued, for the same subjects", " --mapping mapping.csv", notes, 1 + notes*5/12},
	} {
		if err := os.WriteFile(filepath.Join(folder, "notes.csv"), denseNotes(run.notes, run.subjects), 0o600); err != nil {
			return err
		}
		used, err := w.Run("anonymize notes.csv --fast --force -o out.csv" + run.flags)
		if err != nil {
			return err
		}
		mapping, _ := os.ReadFile(filepath.Join(folder, "mapping.csv")) //nolint:gosec // Our own, once there is one.
		fmt.Printf("%-33s %7d notes %6.1f s %6.1f CPU-s %5.2f CPU-ms a note %5d MB %8d rows\n", run.name, run.notes,
			used.Wall.Seconds(), used.CPU.Seconds(), used.CPU.Seconds()*1000/float64(run.notes), used.Peak/1e6, bytes.Count(mapping, []byte("\n")))
	}
	return nil
}

// denseNotes returns a CSV file in which the subjects take turns, the order that needs the most memory.
func denseNotes(notes, subjects int) []byte {
	random := rand.New(rand.NewPCG(1, 15)) //nolint:gosec // The same file every time.
	surnames := strings.Fields("佐藤 鈴木 高橋 田中 渡辺 伊藤 中村 小林 加藤 吉田 山口 松本 井上 木村 林 斎藤 清水 森 池田 橋本 阿部 石川 前田 藤田 小川 岡田")
	givenNames := strings.Fields("久美子 真理 学 直子 翔 恵子 由美 隆 陽子 修 健一 美咲")
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	date := func() string {
		return fmt.Sprintf("%d/%d/%d", 2005+random.IntN(20), 1+random.IntN(12), 1+random.IntN(28))
	}
	file := []byte("患者ID,氏名,記録\n")
	for i := range notes {
		file = fmt.Appendf(file, "%d,山田 太郎,%s、%s%s医師が診察。発熱なく食事は全量摂取。%s看護師が%s%sさんに説明した。%sに%sクリニックへ連絡。電話 03-%d-%d。山田さんは了承。\n",
			10_000_000+i%subjects, date(), pick(surnames), pick(givenNames), pick(surnames), pick(surnames), pick(givenNames),
			date(), pick(surnames), 2000+random.IntN(7000), 1000+random.IntN(9000))
	}
	return file
}
