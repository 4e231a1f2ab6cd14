package parquet

import (
	"math"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own.

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
)

const (
	clockLayout   = "15:04:05.999999999"
	localLayout   = time.DateOnly + " " + clockLayout
	instantLayout = localLayout + "-07:00"

	daySeconds = 24 * 60 * 60
	// julianEpoch is 1970-01-01, as INT96 counts days.
	julianEpoch = 2_440_588
)

// locationOf returns the zone that Arrow names so, or nil.
func locationOf(zone string) *time.Location {
	if t, err := time.Parse("-07:00", zone); err == nil {
		_, offset := t.Zone()
		return time.FixedZone("", offset)
	}
	if location, err := time.LoadLocation(zone); err == nil && zone != "Local" {
		return location
	}
	return nil
}

func (t *valueType) timeLayout() string {
	switch {
	case t.Kind == date:
		return time.DateOnly
	case t.Kind == clock:
		return clockLayout
	case t.UTC:
		return instantLayout
	}
	return localLayout
}

// showTime shows an instant in its column's zone, where its date is the one that the notes speak of.
func (t *valueType) showTime(v pq.Value) string {
	var moment time.Time
	switch {
	case t.Kind == date:
		moment = time.Unix(signed(v)*daySeconds, 0)
	case t.Physical == pq.Int96:
		parts := v.Int96()
		moment = time.Unix((int64(parts[2])-julianEpoch)*daySeconds, int64(parts[1])<<32|int64(parts[0]))
	default:
		n, perSecond := signed(v), int64(time.Second/t.Unit)
		moment = time.Unix(n/perSecond, n%perSecond*int64(t.Unit))
	}
	if moment = moment.UTC(); t.location != nil {
		// Local mean time has seconds in its offset, which the layout would lose.
		if _, offset := moment.In(t.location).Zone(); offset%60 == 0 {
			moment = moment.In(t.location)
		}
	}
	return moment.Format(t.timeLayout())
}

// storeTime takes only a time that is as complete as the type's: a month is not its first day.
func (t *valueType) storeTime(s string) (pq.Value, bool) {
	moment, err := time.Parse(t.timeLayout(), s)
	if err != nil {
		return pq.Value{}, false
	}
	seconds, nanos := moment.Unix(), int64(moment.Nanosecond())
	ofDay := (seconds%daySeconds + daySeconds) % daySeconds
	switch {
	case t.Kind == date:
		return t.whole(seconds / daySeconds), true
	case t.Kind == clock:
		seconds = ofDay
	case t.Physical == pq.Int96:
		nanos += ofDay * int64(time.Second)
		return pq.Int96Value(deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32((seconds-ofDay)/daySeconds + julianEpoch)}), true //nolint:gosec // Its three words.
	}
	fits := t.Unit > time.Nanosecond || t.Kind == clock || !moment.Before(time.Unix(0, math.MinInt64)) && !moment.After(time.Unix(0, math.MaxInt64))
	return t.whole(seconds*int64(time.Second/t.Unit) + nanos/int64(t.Unit)), fits && nanos%int64(t.Unit) == 0
}
