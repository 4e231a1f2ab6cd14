package server

import (
	"bytes"

	pq "github.com/parquet-go/parquet-go"

	"nanashi/internal/testkit/marker"
)

// markedParquet has the marker as a column's name, a value and metadata, none of them compressed.
func markedParquet() string {
	var file bytes.Buffer
	w := pq.NewWriter(&file, pq.NewSchema(marker.Both, pq.Group{marker.Both: pq.String()}), pq.KeyValueMetadata(marker.Both, marker.Both))
	succeed(w.WriteRows([]pq.Row{{pq.ByteArrayValue([]byte(marker.Both))}}))
	succeed(0, w.Close())
	return file.String()
}
