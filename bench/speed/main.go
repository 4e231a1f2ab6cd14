// Command speed measures the speed and memory of nanashi. From the repository's root:
//
//	go run ./bench/speed
//
// It builds the binary and runs it on files made from the training corpus, so
// every figure includes starting up, reading and writing. Only the rate on one
// core has the start-up taken off, to compare with the tokenizer alone.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"

	"nanashi/bench/rig"
)

const megabyte = 1_000_000

func main() {
	small := flag.Float64("small", 10, "megabytes of the small CSV")
	large := flag.Float64("large", 100, "megabytes of the large CSV; 0 skips it")
	rowBytes := flag.Int("row", 0, "cut each note to this many bytes, for a file of many short rows; 0 keeps it whole")
	fast := flag.Bool("fast", true, "measure --fast; -fast=false measures the default model")
	parquet := flag.Bool("parquet", false, "compare Parquet with the small CSV, and measure the memory of a large Parquet file")
	flag.Parse()
	log.SetFlags(0)
	if err := os.Setenv("NANASHI_FAST", strconv.FormatBool(*fast)); err != nil {
		log.Fatal(err)
	}
	if err := measure(int(*small*megabyte), int(*large*megabyte), *rowBytes, *parquet); err != nil {
		log.Fatal(err)
	}
}

func measure(smallBytes, largeBytes, rowBytes int, parquet bool) error {
	folder, err := os.MkdirTemp("", "nanashi-speed-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // Nothing depends on it.
	b := bench{folder: folder}
	if b.binary, err = rig.Build(folder); err != nil {
		return err
	}
	notes, err := loadNotes(rowBytes)
	if err != nil {
		return err
	}
	fmt.Println(rig.Machine())
	if parquet {
		return measureParquet(b.binary, folder, notes, smallBytes, largeBytes)
	}

	note := filepath.Join("examples", "note.txt")
	single := b.fastest(note, runtime.NumCPU())
	startUp := b.fastest(note, 1)
	fmt.Printf("%-24s %.2f s\n", "a single note", single.time.Seconds())

	small, err := notes.writeCSV(filepath.Join(folder, "small.csv"), smallBytes)
	if err != nil {
		return err
	}
	one, two := b.run(small.path, 1), b.run(small.path, 2)
	if b.err != nil {
		return b.err
	}
	rate := float64(small.characters) / (one.time - startUp.time).Seconds()
	fmt.Printf("%-24s %.0f characters of free text a second\n", "one core", rate)
	fmt.Printf("%-24s %.2f times one (%.1f s against %.1f s)\n", "two cores", one.time.Seconds()/two.time.Seconds(), two.time.Seconds(), one.time.Seconds())
	fmt.Println(small.describe(two))

	if largeBytes > 0 {
		large, err := notes.writeCSV(filepath.Join(folder, "large.csv"), largeBytes)
		if err != nil {
			return err
		}
		long := b.run(large.path, 2)
		if b.err != nil {
			return b.err
		}
		fmt.Printf("%s, %.1f times the small file's time\n", large.describe(long), long.time.Seconds()/two.time.Seconds())
	}

	// This comes last, because a child's peak memory starts from its parent's.
	kagome, err := kagomeRate(notes)
	if err != nil {
		return err
	}
	fmt.Printf("%-24s %.0f characters a second, of which nanashi reaches %.2f\n", "kagome alone, one core", kagome, rate/kagome)
	return nil
}

// A bench runs the binary, and remembers the first failure.
type bench struct {
	binary, folder string
	err            error
}

type result struct {
	time time.Duration
	// peak is in bytes, and 0 where the system does not tell.
	peak int64
}

func (b *bench) run(input string, cores int) result {
	if b.err != nil {
		return result{}
	}
	command := exec.Command(b.binary, "anonymize", input, "--force", "-o", filepath.Join(b.folder, "out"+filepath.Ext(input))) //nolint:gosec // Our own binary.
	command.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(cores))
	start := time.Now()
	if out, err := command.CombinedOutput(); err != nil {
		b.err = fmt.Errorf("%w: %s", err, out)
		return result{}
	}
	return result{time.Since(start), rig.PeakMemory(command.ProcessState)}
}

// fastest is the best of three runs, for one so short that noise would decide.
func (b *bench) fastest(input string, cores int) result {
	best := b.run(input, cores)
	for range 2 {
		if r := b.run(input, cores); r.time < best.time {
			best = r
		}
	}
	return best
}

func (f csvFile) describe(r result) string {
	memory := "peak memory unknown"
	if r.peak > 0 {
		memory = fmt.Sprintf("%d MB at the peak", r.peak/megabyte)
	}
	title := fmt.Sprintf("%.4g MB, two cores", float64(f.bytes)/megabyte)
	return fmt.Sprintf("%-24s %.1f s for %d rows, %s", title, r.time.Seconds(), f.rows, memory)
}

// kagomeRate is the characters a second that the tokenizer alone gets through.
func kagomeRate(notes *notes) (float64, error) {
	t, err := tokenizer.New(ipa.Dict(), tokenizer.OmitBosEos())
	if err != nil {
		return 0, err
	}
	debug.FreeOSMemory()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const enough = 2_000_000
	characters, spent := 0, time.Duration(0)
	for characters < enough {
		note := notes.next()
		start := time.Now()
		t.Tokenize(note)
		spent += time.Since(start)
		characters += utf8.RuneCountInString(note)
	}
	return float64(characters) / spent.Seconds(), nil
}
