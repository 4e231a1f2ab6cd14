package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"
)

var tokyo = time.FixedZone("JST", 9*3600)

func TestHashIsTheDocumentedOne(t *testing.T) {
	e := Entry{ProjectID: 1, Seq: 2, At: 1700000000000, UserID: 3, User: "鵜飼", Action: "view", RecordID: 45}
	want := sha256.Sum256([]byte("15:nanashi-audit-1,2:ab,1:1,1:2,13:1700000000000,1:3,6:鵜飼,4:view,2:45,0:,"))
	if !bytes.Equal(e.Sum("ab"), want[:]) {
		t.Error("the hash has changed, and with it every stored log is invalid")
	}
}

func TestPeriodsAsTyped(t *testing.T) {
	const day = "2026-04-01 00:00:00 2026-04-02 00:00:00"
	const minute = "2026-04-01 14:30:00 2026-04-01 14:31:00"
	const month = "2026-04-01 00:00:00 2026-05-01 00:00:00"
	for typed, want := range map[string]string{
		"2026-04-01": day, "2026/4/1": day, " ２０２６／４／１ ": day, "2026.4.1": day, "20260401": day, "2026年4月1日(水)": day,
		"令和8年4月1日": day, "R8.4.1": day, "April 1, 2026": day, "1 Apr 2026": day,
		"2026/4": month, "2026-04": month, "2026年4月": month, "2026": "2026-01-01 00:00:00 2027-01-01 00:00:00",
		"2026/4/1 14:30": minute, "2026-04-01T14:30": minute, "2026年4月1日14時30分": minute,
		"2026-04-01 14:30:05": "2026-04-01 14:30:05 2026-04-01 14:30:06", "2026-04-01T05:30:05Z": "2026-04-01 14:30:05 2026-04-01 14:30:06",
		"4/1": "", "01/04/2026": "", "2026-02-30": "", "yesterday": "", "2026/4/1 3pm": "", "2026/4/1 午後2:30": "", "2026/4/1 25:30": "",
		"2026/4/1~4/5": "", "2026/4/1-4/5": "", "2026/4 14:30": "", "1969": "",
	} {
		got := ""
		if p, err := ParsePeriod(typed, typed, tokyo); err == nil {
			got = time.UnixMilli(p.From).In(tokyo).Format(time.DateTime) + " " + time.UnixMilli(p.Until).In(tokyo).Format(time.DateTime)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
	if _, err := ParsePeriod("2026-04-02", "2026-04-01", tokyo); err == nil {
		t.Error("a period may end before it starts")
	}
}

// export writes one entry for each user, and the checkpoint.
func export(t *testing.T, w Writer, users ...string) {
	t.Helper()
	var last Link
	next := func(user, action, detail string) Link {
		e := Entry{Seq: last.Seq + 1, At: 1775001600000, User: user, Action: action, Detail: detail}
		last = Link{e, last.Hash, HashOf(e.Sum(last.Hash))}
		return last
	}
	tally := NewTally()
	for _, user := range users {
		tally.Add(next(user, "view", ""))
		if err := w.Write(last); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Finish(next("", CheckpointAction, tally.String())); err != nil {
		t.Fatal(err)
	}
}

func TestFileShowsEachKindOfTampering(t *testing.T) {
	var file strings.Builder
	export(t, NewJSONLines(&file), "a", "b", "c", "d")
	l := strings.SplitAfter(file.String(), "\n")
	if n, checkpoint, err := CheckFile(strings.NewReader("\uFEFF" + strings.Join(l, "\r\n"))); n != 4 || checkpoint.Seq != 5 || err != nil {
		t.Fatalf("%d entries, %v, %v", n, checkpoint, err)
	}
	for want, lines := range map[string][]string{
		"line 2 was changed":     {l[0], strings.Replace(l[1], `"user":"b"`, `"user":"x"`, 1), l[2], l[3], l[4]},
		"line 1 was changed":     {strings.Replace(l[0], `"user":"a"`, `"user":"x","USER":"a"`, 1), l[1], l[2], l[3], l[4]},
		"before line 2":          {l[0], l[2], l[3], l[4]},
		"line 4 sums up":         {l[0], l[1], l[2], l[4]},
		"line 3 is out of order": {l[0], l[2], l[1], l[3], l[4]},
		"line 2 is out of order": {l[0], l[0], l[1], l[2], l[3], l[4]},
		"cut after line 4":       l[:4],
		"line 6 was added":       {file.String(), l[0]},
		"line 1 is not an entry": {"time,user\n"},
	} {
		if _, _, err := CheckFile(strings.NewReader(strings.Join(lines, ""))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCSVIsSafeInSpreadsheets(t *testing.T) {
	var file strings.Builder
	export(t, NewCSV(&file, tokyo), "鵜飼", `=hyperlink("x")`, "+1", "@a", "a;=1+1", "a-b")
	text, marked := strings.CutPrefix(file.String(), "\uFEFF")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if !marked || err != nil || rows[1][0] != "2026-04-01 09:00:00" {
		t.Fatalf("%v in %q", err, file.String())
	}
	var users []string
	for _, row := range rows {
		users = append(users, row[2])
	}
	if want := []string{"user", "鵜飼", `'=hyperlink("x")`, "'+1", "'@a", "a;'=1+1", "a-b", ""}; !slices.Equal(users, want) {
		t.Errorf("the users are %q", users)
	}
}
