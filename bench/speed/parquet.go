package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	pq "github.com/parquet-go/parquet-go"

	"nanashi/bench/rig"
)

// measureParquet runs the same notes as CSV and as Parquet, and then a large file for its memory.
func measureParquet(binary, folder string, n *notes, smallBytes, largeBytes int) error {
	w := rig.Workspace{Binary: binary, Folder: folder}
	table, err := n.writeCSV(filepath.Join(folder, "notes.csv"), smallBytes)
	if err != nil {
		return err
	}
	if err := convert(table.path, filepath.Join(folder, "notes.parquet")); err != nil {
		return err
	}
	var usages [2]rig.Usage
	for i, name := range []string{"notes.csv", "notes.parquet"} {
		if usages[i], err = w.Run("anonymize " + name + " -o out-" + name); err != nil {
			return err
		}
		fmt.Printf("%s, %d rows: %.1f s, %.1f s of CPU\n", name, table.rows, usages[i].Wall.Seconds(), usages[i].CPU.Seconds())
	}
	fmt.Printf("Parquet runs at %.0f%% of the speed of CSV, or %.0f%% by CPU time\n",
		100*usages[0].Wall.Seconds()/usages[1].Wall.Seconds(), 100*usages[0].CPU.Seconds()/usages[1].CPU.Seconds())
	if largeBytes == 0 {
		return nil
	}
	size, rows, err := writeReadings(filepath.Join(folder, "large.parquet"), largeBytes)
	if err != nil {
		return err
	}
	usage, err := w.Run("anonymize large.parquet -o out-large.parquet --column waveform=keep")
	if err == nil {
		fmt.Printf("%d MB of Parquet, %d rows: %.1f s, %.1f s of CPU, %d MB of memory\n", size/megabyte, rows, usage.Wall.Seconds(), usage.CPU.Seconds(), usage.Peak/megabyte)
	}
	return err
}

func convert(from, to string) error {
	type visit struct {
		ID   string `parquet:"患者ID"`
		Name string `parquet:"氏名,dict"`
		Date string `parquet:"記載日,dict"`
		Note string `parquet:"経過記録,plain"`
	}
	file, err := os.Open(from) //nolint:gosec // Our own temporary folder.
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // Only read.
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	var visits []visit
	for _, row := range rows[1:] {
		visits = append(visits, visit{row[0], row[1], row[2], row[3]})
	}
	return pq.WriteFile(to, visits, pq.Compression(&pq.Snappy))
}

// writeReadings writes about size bytes as one row group, the layout that is hardest to stream.
// Most of it is a kept column that does not compress. It has no identifiers, since
// seeking those in a gigabyte takes minutes; the large CSV shows what subjects add to memory.
func writeReadings(path string, size int) (written int64, rows int, err error) {
	type reading struct {
		Pulse    int32   `parquet:"pulse"`
		Weight   float64 `parquet:"weight"`
		Waveform string  `parquet:"waveform,plain"`
	}
	file, err := os.Create(path) //nolint:gosec // Our own temporary folder.
	if err != nil {
		return 0, 0, err
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same file every time.
	writer := pq.NewGenericWriter[reading](file, pq.Compression(&pq.Snappy), pq.ColumnPageBuffers(pq.NewFileBufferPool(filepath.Dir(path), "pages.*")))
	waveform := make([]byte, 4000)
	for ; err == nil && rows*len(waveform) < size; rows++ {
		for i := range waveform {
			waveform[i] = "0123456789.,"[random.IntN(12)]
		}
		_, err = writer.Write([]reading{{50 + random.Int32N(60), float64(400+random.IntN(500)) / 10, string(waveform)}})
	}
	err = errors.Join(err, writer.Close())
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Close()); err != nil {
		return 0, 0, err
	}
	return info.Size(), rows, nil
}
