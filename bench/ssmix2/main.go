//go:build unix

// Command ssmix2 measures how anonymizing an SS-MIX2 storage grows with its
// size. From the repository's root:
//
//	go run ./bench/ssmix2
//
// It builds the binary and runs it with --fast on generated trees. Both sizes
// have the same patients, so memory that differs is memory spent on files.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/text/encoding/japanese"
)

func main() {
	small := flag.Int("small", 10_000, "files in the small tree")
	large := flag.Int("large", 100_000, "files in the large tree")
	patients := flag.Int("patients", 1000, "patients in either tree")
	flag.Parse()
	log.SetFlags(0)
	if err := measure(*small, *large, *patients); err != nil {
		log.Fatal(err)
	}
}

func measure(small, large, patients int) error {
	folder, err := os.MkdirTemp("", "nanashi-ssmix2-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // Nothing depends on it.
	binary := filepath.Join(folder, "nanashi")
	if out, err := exec.Command("go", "build", "-o", binary, "./cmd/nanashi").CombinedOutput(); err != nil { //nolint:gosec // Our own path.
		return fmt.Errorf("%w: %s", err, out)
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	var seconds []float64
	for i, files := range []int{1, small, large} { // A single file shows the start-up.
		root := filepath.Join(folder, strconv.Itoa(i))
		if err := writeTree(root, files, patients); err != nil {
			return err
		}
		command := exec.Command(binary, "anonymize", "--fast", "--format", "ssmix2", root, "-o", root+"-out") //nolint:gosec // Our own binary.
		start := time.Now()
		if out, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
		seconds = append(seconds, time.Since(start).Seconds())
		if written, err := countFiles(root + "-out"); err != nil {
			return err
		} else if written != files {
			return fmt.Errorf("%d files of %d were written", written, files)
		}
		state := command.ProcessState
		fmt.Printf("%7d files, %5d patients: %6.1f s (CPU %.1f s user, %.1f s system), %d MB at the peak\n",
			files, min(files, patients), seconds[i], state.UserTime().Seconds(), state.SystemTime().Seconds(), peakBytes(state)/1_000_000)
	}
	fmt.Printf("%.1f times the files took %.1f times as long, or %.1f without the start-up\n",
		float64(large)/float64(small), seconds[2]/seconds[1], (seconds[2]-seconds[0])/(seconds[1]-seconds[0]))
	return nil
}

// message takes the time, the order number, the patient's ID and a value.
const message = "MSH|^~\\&|HIS|SEND|GW|RCV|%[1]s||OUL^R22^OUL_R22|%[2]s|P|2.5||||||~ISO IR87||ISO 2022-1994\r" +
	"PID|0001||%[3]s||真壁^千景^^^^^L^I~マカベ^チカゲ^^^^^L^P||19610412|F\r" +
	"ORC|SC|%[2]s|||CM||||%[1]s\r" +
	"OBX|1|NM|2A010000001930901^白血球数^JC10||%[4]d|/uL|||||F\r" +
	"NTE|1||真壁さんに結果を説明した。白血球数は%[4]d。\r"

func writeTree(root string, files, patients int) error {
	first := time.Date(2024, time.April, 1, 9, 0, 0, 0, time.UTC)
	for i := range files {
		id, order := fmt.Sprintf("%010d", 500_000_000+i%patients*137), fmt.Sprintf("%015d", 700_000_000+i)
		moment := first.AddDate(0, 0, i/patients).Format("20060102150405")
		content, err := japanese.ISO2022JP.NewEncoder().String(fmt.Sprintf(message, moment, order, id, 3000+i%9000))
		if err != nil {
			return err
		}
		folder := filepath.Join(root, id[:3], id[3:6], id, moment[:8], "OML-11")
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		name := fmt.Sprintf("%s_%s_OML-11_%s_%s000_01_1", id, moment[:8], order, moment)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func countFiles(root string) (files int, err error) {
	err = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
		}
		return err
	})
	return files, err
}

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert,forcetypeassert // Its width differs between systems.
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
