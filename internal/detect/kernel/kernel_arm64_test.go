//go:build !purego

package kernel

import (
	"flag"
	"reflect"
	"testing"
)

var wantedTile = flag.String("tile", "", "the tile that this processor should get: sdot or neon")

// The other tests check only the sets that are available, so they would pass without any.
func TestTheProcessorGetsItsTile(t *testing.T) {
	if *wantedTile == "" {
		t.Skip("-tile does not say what to expect")
	}
	want := map[string]func(*tile){"sdot": tileSDOT, "neon": tileNEON}[*wantedTile]
	if reflect.ValueOf(best.tile).Pointer() != reflect.ValueOf(want).Pointer() {
		t.Errorf("the %s tile was not chosen", *wantedTile)
	}
}
