package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/fault"
)

type entry struct {
	name, content string
	change        func(*zip.FileHeader)
}

// zipOf does not mark names as UTF-8, as Windows does not.
func zipOf(t *testing.T, entries ...entry) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		size := uint64(len(e.content))
		header := &zip.FileHeader{Name: e.name, CRC32: crc32.ChecksumIEEE([]byte(e.content)), CompressedSize64: size, UncompressedSize64: size}
		if e.change != nil {
			e.change(header)
		}
		file, err := w.CreateRaw(header)
		if err == nil {
			_, err = io.WriteString(file, e.content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// describe gives each file's path and content, with a fault's code in place of what cannot be read.
func describe(name, zipped, encoding string) string {
	folder, err := Read(name, io.NewSectionReader(strings.NewReader(zipped), 0, int64(len(zipped))), encoding)
	if errors.Is(err, ErrStorage) {
		return "storage"
	} else if err != nil {
		return fault.Of(err).Code
	}
	var all []string
	for _, file := range folder.Files {
		content, err := readAll(file)
		if err != nil {
			all = append(all, file.Path+"!"+fault.Of(err).Code)
			continue
		}
		start, _ := io.ReadAll(io.LimitReader(content, 2))
		all = append(all, file.Path+"="+string(start))
	}
	return strings.Join(all, " ")
}

func TestRead(t *testing.T) {
	file := func(name, content string) entry { return entry{name: name, content: content} }
	changed := func(name string, change func(*zip.FileHeader)) entry { return entry{name, "a", change} }
	cp932 := func(name, content string) entry {
		encoded, err := japanese.ShiftJIS.NewEncoder().String(name)
		if err != nil {
			t.Fatal(err)
		}
		return file(encoded, content)
	}
	locked := changed("locked.txt", func(h *zip.FileHeader) { h.Flags |= 1 })
	sized := func(name string, size uint64) entry {
		return changed(name, func(h *zip.FileHeader) { h.UncompressedSize64 = size })
	}
	windows := zipOf(t, cp932(`記録\`, ""), cp932(`記録\一覧表.csv`, "a"), cp932(`記録\ソ\髙橋.txt`, "b"), cp932(`記録\表`, "c"),
		cp932(`記録\Thumbs.db`, "x"), cp932(`記録\~$書.docx`, "x"), file("__MACOSX/a.txt", "x"))
	storage := zipOf(t, file("000/001/0000011/-/ADT-00/0000011_-_ADT-00_999999999999999_20111220224447339_-_1", "MSH"))
	many := make([]entry, MaxFiles+1)
	for i := range many {
		many[i].name = strconv.Itoa(i)
	}
	for _, c := range []struct{ what, name, zipped, encoding, want string }{
		{"from Windows", "記録.zip", windows, "cp932", "記録/一覧表.csv=a 記録/ソ/髙橋.txt=b 記録/表=c"},
		{"in a wrong encoding", "記録.zip", windows, "", "zip-names"},
		{"in UTF-16", "記録.zip", windows, "utf-16", "zip-names"},
		{"from macOS", "x/a.ZIP", zipOf(t, file("か\u3099ん.txt", "a")), "", "x/a/がん.txt=a"},
		{"from macOS, as CP932", "a.zip", zipOf(t, file("紹介状.txt", "a")), "cp932", "zip-names"},
		{"marked as UTF-8", "a.zip", zipOf(t, changed("紹介状.txt", func(h *zip.FileHeader) { h.Flags |= 0x800 })), "cp932", "a/紹介状.txt=a"},
		{"paths that lead out", "a.zip", zipOf(t, file("../../b", "b"), file(`C:\c`, "c"), file("/d", "d"), file(`x\..\..\e`, "e")), "", "a/b=b a/c=c a/d=d a/e=e"},
		{"a name that leads out", "...zip", zipOf(t, file("b", "b")), "", "...zip/b=b"},
		{"a password", "a.zip", zipOf(t, locked), "", "zip-password"},
		{"files that cannot be unpacked", "a.zip", zipOf(t, locked, file("ok", "a"),
			changed("link", func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) }), changed("big", func(h *zip.FileHeader) { h.Method = 9 }),
			changed("bad", func(h *zip.FileHeader) { h.CRC32++ }), sized("lying", 0)),
			"", "a/locked.txt!zip-password a/ok=a a/link!zip-link a/big!zip-method a/bad!zip-damaged a/lying!zip-damaged"},
		{"cut short", "a.zip", windows[:len(windows)-30], "", "zip-damaged"},
		{"only clutter", "a.zip", zipOf(t, file(".DS_Store", "x")), "", "zip-empty"},
		{"nested", "a.zip", zipOf(t, file("b.zip", zipOf(t, file("c", "c"), file("d.zip", windows))), file("e.zip", "no"), sized("f.zip", MaxInnerBytes), file("g.zip", storage)),
			"", "a/b/c=c a/b/d.zip!zip-too-deep a/e.zip!zip-damaged a/f.zip!zip-inner-too-large a/g.zip=PK"},
		{"a storage", "a.zip", storage, "", "storage"},
		{"too large", "a.zip", zipOf(t, sized("b", MaxBytes/2), file("c.zip", zipOf(t, sized("d", MaxBytes/2)))), "", "zip-too-large"},
		{"too many", "a.zip", zipOf(t, many...), "", "zip-too-many"},
	} {
		if got := describe(c.name, c.zipped, c.encoding); got != c.want {
			t.Errorf("%s: got %.200q, want %q", c.what, got, c.want)
		}
	}
}
