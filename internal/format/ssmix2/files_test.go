package ssmix2

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestAZipPastTheLimitIsRefusedUnread(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: sampleName, UncompressedSize64: MaxUnzippedBytes + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	_, err = Zip(io.NewSectionReader(bytes.NewReader(content.Bytes()), 0, int64(content.Len())))
	if err == nil || !strings.Contains(err.Error(), "4 GB") {
		t.Errorf("error = %v", err)
	}
}
