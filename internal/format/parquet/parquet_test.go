package parquet

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"nanashi/internal/record"
)

type contact struct {
	Name  string `parquet:"name"`
	Calls []int  `parquet:"calls,list"`
}

type visit struct {
	ID       int64              `parquet:"patient_id"`
	Note     *string            `parquet:"note,optional"`
	Born     int32              `parquet:"born,date"`
	Seen     time.Time          `parquet:"seen,timestamp(microsecond)"`
	Dose     int64              `parquet:"dose,decimal(2:12)"`
	Contacts []contact          `parquet:"contacts,list"`
	Family   map[string]contact `parquet:"family"`
	Scan     []byte             `parquet:"scan,optional"`
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileOf[T any](t testing.TB, rows []T, options ...pq.WriterOption) []byte {
	var file bytes.Buffer
	must(t, pq.Write(&file, rows, options...))
	return file.Bytes()
}

func sample(t testing.TB) []byte {
	return fileOf(t, []visit{
		{48213377, new("Makabe called"), -3196, time.Date(2024, 3, 1, 9, 30, 0, 5000, time.UTC), -5,
			[]contact{{"Ukai", []int{1, 2}}, {"Sato", nil}}, map[string]contact{"wife": {"Hana", []int{3, 4}}}, []byte("\x00Makabe")},
		{ID: 55120934, Seen: time.Unix(0, 0)},
	}, pq.MaxRowsPerRowGroup(1), pq.KeyValueMetadata("author", "Makabe"), pq.BloomFilters(pq.SplitBlockFilter(10, "note")))
}

func readAll(file io.Reader) (records []record.Record, err error) {
	r, err := NewReader(file, file)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // Only read.
	for len(records) < 5000 {
		rec, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		records = append(records, rec)
	}
	return records, nil
}

func read(t testing.TB, file []byte) []record.Record {
	t.Helper()
	records, err := readAll(bytes.NewReader(file))
	must(t, err)
	return records
}

func writeAll(records []record.Record) ([]byte, error) {
	var file bytes.Buffer
	w := NewWriter(&file)
	var err error
	for _, rec := range records {
		err = errors.Join(err, w.Write(rec))
	}
	err = errors.Join(err, w.Close())
	return file.Bytes(), err
}

func write(t testing.TB, records []record.Record, change func(*record.Field)) []byte {
	t.Helper()
	for _, rec := range records {
		for i := range rec.Fields {
			change(&rec.Fields[i])
		}
	}
	file, err := writeAll(records)
	must(t, err)
	return file
}

func cells(rec record.Record) string {
	var all []string
	for _, f := range rec.Fields {
		all = append(all, f.Column+"="+f.Text)
	}
	return strings.Join(all, " | ")
}

func TestValuesAreFieldsUnderTheirPaths(t *testing.T) {
	records := read(t, sample(t))
	const want = "patient_id=48213377 | note=Makabe called | born=1961-04-02 | seen=2024-03-01 09:30:00.000005+00:00 | dose=-0.05 | " +
		"contacts.name=Ukai | contacts.name=Sato | contacts.calls=1 | contacts.calls=2 | contacts.calls= | " +
		"family.wife=wife | family.wife.name=Hana | family.wife.calls=3 | family.wife.calls=4 | scan="
	if got := cells(records[1]); got != want {
		t.Errorf("got %s", got)
	}
	if !slices.Equal(records[0].Omitted, []string{"metadata"}) || !slices.Equal(records[1].Omitted, []string{"binary"}) {
		t.Errorf("left out: %q, %q", records[0].Omitted, records[1].Omitted)
	}
	streamed, err := readAll(bytes.NewBuffer(sample(t)))
	if must(t, err); !reflect.DeepEqual(streamed, records) {
		t.Error("a stream reads otherwise than a file")
	}
	for _, name := range []string{"patient_id", "contacts", "Makabe", "author"} {
		if bytes.Contains(records[0].Frame, []byte(name)) {
			t.Errorf("the frame holds %s", name)
		}
	}
}

func TestRowsComeBackWithoutTheOriginals(t *testing.T) {
	file := write(t, read(t, sample(t)), func(f *record.Field) { f.Text = strings.ReplaceAll(f.Text, "Makabe", "[NAME]") })
	if bytes.Contains(file, []byte("Makabe")) {
		t.Error("the output holds the name")
	}
	got, err := pq.Read[visit](bytes.NewReader(file), int64(len(file)))
	must(t, err)
	source := sample(t)
	want, err := pq.Read[visit](bytes.NewReader(source), int64(len(source)))
	must(t, err)
	if want[0].Note, want[0].Scan = new("[NAME] called"), nil; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAColumnBecomesStringsRatherThanHoldAnInventedValue(t *testing.T) {
	for _, c := range []struct {
		from, to string
		isText   bool
	}{
		{"48213377", "ID000001", true}, {"48213377", "0412", true}, {"48213377", "412", false},
		{"1961-04-02", "[DATE]", true}, {"1961-04-02", "1961-04", true}, {"1961-04-02", "1960-12-31", false},
		{"2024-03-01 09:30:00.000005+00:00", "2024-03-01", true}, {"-0.05", "1.005", true}, {"-0.05", "1.50", false},
	} {
		records := read(t, sample(t))
		at := slices.IndexFunc(records[1].Fields, func(f record.Field) bool { return f.Text == c.from })
		records[1].Fields[at].Text = c.to
		got := read(t, write(t, records, func(*record.Field) {}))
		if cells(got[1]) != cells(records[1]) || cells(got[2]) != cells(records[2]) || (got[1].Fields[at].Kind == "") != c.isText {
			t.Errorf("%s as %s: %+v", c.from, c.to, got[1].Fields[at])
		}
	}
}

func TestDroppedColumnsAndEqualNames(t *testing.T) {
	records := read(t, sample(t))
	got := read(t, write(t, []record.Record{records[0], records[1]}, func(f *record.Field) {
		if slices.Contains([]string{"note", "contacts.calls", "family", "seen", "dose", "scan"}, f.Column) {
			f.Treatment = record.Drop
		} else if f.Text == "born" || f.Text == "patient_id" {
			f.Text = "x"
		}
	}))
	if len(got) != 2 || cells(got[1]) != "x=48213377 | x_2=1961-04-02 | contacts.name=Ukai | contacts.name=Sato" {
		t.Errorf("got %s", cells(got[1]))
	}
}

func TestEveryNumberAndTimeComesBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7)) //nolint:gosec // Seeded.
	for range 2000 {
		n := int64(random.Uint64()) >> random.IntN(64) //nolint:gosec // Negative numbers are wanted too.
		for _, c := range []struct {
			valueType
			value pq.Value
		}{
			{valueType{Kind: integer, Physical: pq.Int64, Bits: 64, Unsigned: true}, pq.Int64Value(n)},
			{valueType{Kind: float, Bits: 64}, pq.DoubleValue(math.Ldexp(float64(n), random.IntN(400)-200))},
			{valueType{Kind: decimal, Physical: pq.Int64, Precision: 19, Scale: random.IntN(20)}, pq.Int64Value(n)},
			{valueType{Kind: timestamp, Physical: pq.Int64, Unit: time.Nanosecond}, pq.Int64Value(n)},
			{valueType{Kind: timestamp, Physical: pq.Int64, Unit: time.Millisecond, UTC: true, location: locationOf("Asia/Tokyo")}, pq.Int64Value(n % 1e13)},
			{valueType{Kind: date, Physical: pq.Int32}, pq.Int32Value(int32(n % 700_000))},
		} {
			shown, _ := c.show(c.value)
			if got, ok := c.store(shown); !ok || !pq.Equal(got, c.value) {
				t.Fatalf("%s %v, shown as %s, came back as %v", c.Kind, c.value, shown, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	type row struct {
		Note    string
		Numbers []int32
	}
	whole := sample(t)
	for want, file := range map[string][]byte{
		"not Parquet":     []byte("name\nMakabe\n"),
		"damaged":         whole[:len(whole)-9],
		"encrypted":       []byte("PARE....PARE"),
		"limit of 64 MiB": []byte("PAR1\xff\xff\xff\x7fPAR1"),
		"line 2: column 1 holds a string that is not UTF-8": fileOf(t, []row{{Note: "\x90\x5e\x95\xc7"}}),
		"250000 values": fileOf(t, []row{{Numbers: make([]int32, MaxValues+1)}}),
	} {
		_, err := readAll(bytes.NewReader(file))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

// Whatever is read can be written, and then reads as the same values.
func FuzzReadWrite(f *testing.F) {
	f.Add(sample(f))
	root := &node{Children: []*node{{name: "seen", Type: &valueType{Kind: timestamp, Unit: time.Millisecond, UTC: true, Zone: "Asia/Tokyo"}}}}
	f.Add(fileOf(f, []struct {
		Seen time.Time `parquet:"seen,timestamp(millisecond)"`
	}{{time.Unix(1e9, 0)}}, pq.KeyValueMetadata(arrowKey, arrowSchema(root, nil))))
	f.Fuzz(func(t *testing.T, file []byte) {
		records, err := readAll(bytes.NewReader(file))
		if err != nil || len(records[0].Fields) == 0 {
			return
		}
		written, err := writeAll(records)
		if err != nil {
			return // A schema of empty groups.
		}
		again := read(t, written)
		if len(again) != len(records) {
			t.Fatalf("%d records became %d", len(records), len(again))
		}
		for i, rec := range records[1:] {
			if !slices.EqualFunc(rec.Fields, again[i+1].Fields, func(a, b record.Field) bool { return a.Text == b.Text || a.Kind == record.KindKey }) {
				t.Fatalf("%s became %s", cells(rec), cells(again[i+1]))
			}
		}
	})
}
