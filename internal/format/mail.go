package format

import (
	"bytes"
	"cmp"
	"io"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// The formats of mail, as Layout.Format names them: one message, and a mailbox.
const (
	EML  = layout.EML
	MBOX = layout.MBOX
)

// attachments lets mail use the other formats.
type attachments struct{ isHeader func(cell string) bool }

func (a attachments) Read(extension string, content []byte, encoding string, use func(Layout, func() (record.Record, error)) error) error {
	format, known := formats[extension[1:]]
	if !known || format == EML || format == MBOX || format == SSMIX2 {
		return ErrUnsupported
	}
	reader, err := Open("attachment"+extension, bytes.NewReader(content), Options{Encoding: encoding, IsHeader: a.isHeader})
	if err != nil {
		return err
	}
	defer reader.Close() //nolint:errcheck // Only read.
	return use(reader.Layout(), reader.Next)
}

func (attachments) Write(to io.Writer, l Layout, records []record.Record) error {
	writer, err := NewWriter(to, l)
	if err != nil {
		return err
	}
	for i := 0; i < len(records) && err == nil; i++ {
		err = writer.Write(records[i])
	}
	return cmp.Or(err, writer.Close())
}
