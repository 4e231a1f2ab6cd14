package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"nanashi/internal/testkit/pgtest"
)

// An office is an unpacked file of testdata/workspaces, whose README says what it holds.
type office struct {
	*testing.T
	folder string
	// flags say where the workspace is now.
	flags   []string
	address string
	// env adds to the commands' environment.
	env []string

	Tokens  map[string]string
	Answers []struct {
		User, Call   string
		Body, Answer any
	}
	Audit []any
	// Releases has, by number, the flags that repeat each of the project signed, or "finalised".
	Releases map[string]string
}

func TestStoredWorkspacesStayWhole(t *testing.T) {
	t.Parallel()
	ways := map[string]func(*office){
		"opened": func(*office) {},
		"encrypted": func(s *office) {
			s.nanashi("key", "new", "site.key")
			s.run("backup -o plain.backup")
			s.flags = []string{"--workspace", "restored"}
			s.run("restore plain.backup --new-key-file site.key")
			s.flags = append(s.flags, "--key-file", "site.key")
		},
		"moved": (*office).move,
		"moved and restored to a folder": func(s *office) {
			s.move()
			s.run("backup -o moved.backup")
			s.flags = []string{"--workspace", "restored"}
			s.run("restore moved.backup")
		},
	}
	for _, archive := range []string{"signed.tar.gz"} {
		for name, way := range ways {
			t.Run(archive+"/"+name, func(t *testing.T) {
				t.Parallel()
				s := unpackSite(t, archive)
				way(s)
				s.checkReleases()
				s.checkExports()
				s.serve()
				s.checkAnswers()
				s.checkPasswords()
				s.checkWorkGoesOn()
				s.run("audit verify")
			})
		}
	}
}

func unpackSite(t *testing.T, name string) *office {
	s := &office{T: t, folder: t.TempDir(), flags: []string{"--workspace", "workspace"}}
	packed, err := os.ReadFile(filepath.Join("testdata", "workspaces", name))
	s.check(err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	s.check(err)
	for archive := tar.NewReader(unzipped); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if s.check(err); entry.Typeflag == tar.TypeReg {
			content, err := io.ReadAll(archive)
			s.check(err)
			s.write(entry.Name, string(content))
		}
	}
	s.check(json.Unmarshal([]byte(s.read("facts.json")), s))
	return s
}

func (s *office) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *office) write(name, content string) {
	path := filepath.Join(s.folder, name)
	s.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
}

func (s *office) read(name string) string {
	s.Helper()
	content, err := os.ReadFile(filepath.Join(s.folder, name))
	s.check(err)
	return string(content)
}

func (s *office) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), "nanashi", args...)
	command.Dir, command.Env = s.folder, append(os.Environ(), s.env...)
	return command
}

func (s *office) nanashi(args ...string) string {
	s.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("%v: %v: %s", args, err, out)
	}
	return string(out)
}

// run runs a command on the workspace.
func (s *office) run(line string) string {
	s.Helper()
	return s.nanashi(append(strings.Fields(line), s.flags...)...)
}

func (s *office) newDatabase() string {
	database := pgtest.Database(s)
	if database == "" {
		s.Skip(pgtest.Variable, "is not set")
	}
	return database
}

func (s *office) move() {
	database := s.newDatabase()
	s.run("move --database " + database)
	s.flags = []string{"--database", database}
}

func (s *office) serve() (kill func()) {
	server := s.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, s.flags...)...)
	server.Stderr = s.Output()
	out, err := server.StdoutPipe()
	s.check(err)
	s.check(server.Start())
	kill = sync.OnceFunc(func() { _, _ = server.Process.Kill(), server.Wait() })
	s.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	s.check(err)
	s.address = strings.TrimSpace(line[strings.LastIndex(line, " "):])
	return kill
}

func (s *office) request(user, call string, body any) (status int, answer any) {
	s.Helper()
	method, path, _ := strings.Cut(call, " ")
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		s.check(err)
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(s.Context(), method, s.address+"/api"+path, content)
	s.check(err)
	request.Header.Set("Content-Type", "application/json")
	if user != "" {
		request.Header.Set("Authorization", "Bearer "+s.Tokens[user])
	}
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer response.Body.Close() //nolint:errcheck // A test.
	s.check(json.NewDecoder(response.Body).Decode(&answer))
	return response.StatusCode, answer
}

func (s *office) call(user, call string, body any) any {
	s.Helper()
	status, answer := s.request(user, call, body)
	if status != http.StatusOK {
		s.Fatalf("%s: %d %v", call, status, answer)
	}
	return answer
}

var namePseudonym = regexp.MustCompile(`\[氏名\d+\]|\b[A-E]\b`)

// unnumbered hides which pseudonym a name has. The stored output gave one to each spelling,
// and new output gives one to each person. A release's repeat is compared exactly.
func unnumbered(output string) string { return namePseudonym.ReplaceAllString(output, "<name>") }

func (s *office) checkExports() {
	for _, project := range []string{"ward", "study"} {
		s.run("export -o now/" + project + " --project " + project)
		files, err := os.ReadDir(filepath.Join(s.folder, "exports", project))
		if s.check(err); len(files) == 0 {
			s.Fatal("the stored export is empty")
		}
		for _, file := range files {
			name := filepath.Join(project, file.Name())
			if got, want := s.read(filepath.Join("now", name)), s.read(filepath.Join("exports", name)); unnumbered(got) != unnumbered(want) {
				s.Errorf("%s is\n%s\nand was\n%s", name, got, want)
			}
		}
	}
}

func (s *office) checkReleases() {
	for number, flags := range s.Releases {
		command := "repeat " + flags
		if flags == "finalised" {
			command = "report"
		}
		s.run(fmt.Sprintf("release %s %s --project signed -o again/%[2]s", command, number))
		if got, want := s.read("again/"+number+"/nanashi-release.sha256"), s.read("releases/"+number+"/nanashi-release.sha256"); got != want {
			s.Errorf("release %s has the checksums\n%s\nand had\n%s", number, got, want)
		}
		s.nanashi("release", "verify", "releases/"+number)
	}
}

func TestStoredKeysModelsAndBackupsStillWork(t *testing.T) {
	t.Parallel()
	s := unpackSite(t, "signed.tar.gz")
	s.nanashi("anonymize", "visits.csv", "--table", "kamei", "--key", "tokens.key", "--model", "site.model", "-o", "now.csv")
	if got, want := s.read("now.csv"), s.read("visits.kamei.csv"); got != want {
		t.Errorf("the key gives\n%s\nand gave\n%s", got, want)
	}
	s.flags = []string{"--workspace", "restored", "--key-file", "tokens.key"}
	s.run("restore site.backup")
	s.checkReleases()
}

// checkAnswers asks what the old server was asked.
func (s *office) checkAnswers() {
	for _, old := range s.Answers {
		if lost := lostFrom(storedPart(old.Call, old.Answer), storedPart(old.Call, s.call(old.User, old.Call, old.Body))); lost != "" {
			s.Errorf("%s: %s", old.Call, lost)
		}
	}
	newest := s.Audit[0].(map[string]any)["id"].(float64)
	if lost := lostFrom(s.Audit, s.call("root", fmt.Sprint("GET /audit?before=", newest+1), nil)); lost != "" {
		s.Errorf("the audit log: %s", lost)
	}
}

// storedPart leaves out what belongs to the program: its built-in tables, its numbering of names, and how it
// counts the drafts of a record that nobody can edit.
func storedPart(call string, answer any) any {
	if strings.HasSuffix(call, "/tables") {
		return slices.DeleteFunc(answer.([]any), func(table any) bool { return table.(map[string]any)["name"] != "ours" })
	}
	if review, ok := answer.(map[string]any); ok && review["editable"] == false {
		delete(review, "version")
	}
	if review, ok := answer.(map[string]any); ok {
		outputs, _ := review["outputs"].([]any)
		for _, output := range outputs {
			field := output.(map[string]any)
			for name, value := range field {
				if written, isText := value.(string); isText {
					field[name] = unnumbered(written)
				}
			}
		}
	}
	return answer
}

// lostFrom names the first thing in an old answer that a new one lacks. A new one may have more fields.
func lostFrom(old, now any) string {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range old {
			if lost := lostFrom(value, fields[name]); lost != "" && name != "$schema" {
				return "." + name + lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			return fmt.Sprintf(" has %d items, and had %d", len(items), len(old))
		}
		for i := range old {
			if lost := lostFrom(old[i], items[i]); lost != "" {
				return fmt.Sprintf("[%d]%s", i, lost)
			}
		}
	default:
		if old != now {
			return fmt.Sprintf(" is %v, and was %v", now, old)
		}
	}
	return ""
}

func (s *office) checkPasswords() {
	for user, want := range map[string]int{"mori": http.StatusOK, "ueda": http.StatusUnprocessableEntity} {
		if status, _ := s.request("", "POST /sign-in", map[string]string{"name": user, "password": "the password of " + user}); status != want {
			s.Errorf("%s signs in with status %d", user, status)
		}
	}
	if status, _ := s.request("ueda", "GET /me", nil); status != http.StatusUnauthorized {
		s.Errorf("a disabled user's token gives status %d", status)
	}
}

func (s *office) checkWorkGoesOn() {
	draft := s.call("kudo", "POST /projects/1/records/36/open", nil).(map[string]any)
	confirmed := s.call("kudo", "POST /projects/1/records/36/confirm", map[string]any{"version": draft["version"], "result": draft["result"]})
	if lost := lostFrom(map[string]any{"counts": map[string]any{"confirmed": 31.0, "pending": 11.0, "held": 1.0, "automatic": 2.0}}, confirmed); lost != "" {
		s.Errorf("after confirming the draft, %s", lost)
	}
	// An import waits for all of a project's records, so also for the job that was left unfinished.
	// In ward it loads the trained model.
	s.write("more.csv", "患者ID,氏名,記載日,HbA1c,経過記録\n481500,真壁 千景,2024/05/01,6.1,真壁さんは再診。\n")
	for project, want := range map[string]string{"late": "4 records (4 pending)", "ward": "46 records (12 pending"} {
		if out := s.run("import more.csv --project " + project); !strings.Contains(out, want) {
			s.Errorf("%s: %s", project, out)
		}
	}
}

// Everything that today's commands store goes into PostgreSQL, from there into
// another database, and back into a folder.
func TestMovedWorkspaceExportsTheSameBytes(t *testing.T) {
	t.Parallel()
	s := unpackSite(t, "signed.tar.gz")
	database := s.newDatabase()
	var long string
	for i := range 100 {
		long += fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)})) // PostgreSQL cannot compress it to fit an index.
	}
	s.write("odd.jsonl", `{"患者ID":"`+long+`","text":"真壁さん\u0000が来院。"}`+"\n"+`{"患者ID":"A\u0000B","text":"鵜飼さんが来院。"}`+"\n")
	for _, line := range []string{
		"import odd.jsonl --project ward", "erase 481542 --yes --project ward", "table use surrogate --project ward",
		"rare clear --all --project ward", "sweep mask --all --project ward",
	} {
		s.run(line)
	}
	number := regexp.MustCompile(`this is release (\d+)`).FindStringSubmatch(s.run("export -o before --new-key --unreviewed --project ward"))[1]
	repeat := func(to string) {
		s.Helper()
		s.run("release repeat " + number + " --project ward -o " + to)
		if got, want := s.read(to+"/nanashi-release.sha256"), s.read("before/nanashi-release.sha256"); got != want || !strings.Contains(got, "odd") {
			s.Errorf("%s has the checksums\n%s\nand not\n%s", to, got, want)
		}
		s.run("audit verify")
	}
	repeat("again")
	s.move()
	repeat("moved")
	s.nanashi("key", "new", "site.key")
	s.run("backup -o moved.backup --key-file site.key")
	s.nanashi("restore", "moved.backup", "--key-file", "site.key", "--database", database)
	s.flags = []string{"--database", database}
	repeat("restored")
	s.flags = []string{"--workspace", "home", "--key-file", "site.key"}
	s.run("restore moved.backup")
	repeat("back")
}

// Opened with another key, SQLite would discard the log that holds the last work.
func TestWrongKeyAfterACrashLosesNothing(t *testing.T) {
	t.Parallel()
	s := unpackSite(t, "signed.tar.gz")
	s.nanashi("key", "new", "site.key")
	s.nanashi("key", "new", "other.key")
	s.run("backup -o plain.backup")
	s.flags = []string{"--workspace", "restored", "--key-file", "site.key"}
	s.nanashi("restore", "plain.backup", "--workspace", "restored", "--new-key-file", "site.key")
	kill := s.serve()
	s.call("root", "POST /projects", map[string]string{"name": "last-work"})
	kill()
	for _, flags := range [][]string{nil, {"--key-file", "other.key"}} {
		if out, err := s.command(slices.Concat([]string{"status", "--workspace", "restored"}, flags)...).CombinedOutput(); err == nil {
			t.Errorf("%v opens it: %s", flags, out)
		}
	}
	if out := s.run("status"); !strings.Contains(out, "last-work") {
		t.Errorf("the project is lost: %s", out)
	}
}
