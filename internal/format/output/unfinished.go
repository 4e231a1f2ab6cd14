package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// A killed process cannot remove its unfinished files, and some hold raw text: a backup, or labels.
// So each process lists the folders that it writes in, and holds a lock beside the list for as long
// as it lives. The next command removes the files of a list whose lock is free.
var unfinished struct {
	sync.Mutex
	// list is the path of the list without its ending. Its last element is in the files' names.
	list    string
	lock    *flock.Flock
	folders map[string]bool
}

const (
	partPrefix, partEnding = ".nanashi-", ".part"
	listEnding, lockEnding = ".folders", ".lock"
)

// listFolders are in order of preference. The first outlasts a power cut, but a service's user may not have it.
func listFolders() (folders []string) {
	if cache, err := os.UserCacheDir(); err == nil {
		folders = append(folders, filepath.Join(cache, "nanashi"))
	}
	return append(folders, filepath.Join(os.TempDir(), fmt.Sprint(".nanashi-lists-", os.Getuid())))
}

// CreatePart makes a hidden file in a folder, readable by its owner alone. The caller renames or removes it.
func CreatePart(folder string) (*os.File, error) {
	mark, err := noteFolder(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot note the unfinished file: %w", err)
	}
	return os.CreateTemp(folder, partPrefix+mark+"-*"+partEnding)
}

func noteFolder(folder string) (mark string, err error) {
	u := &unfinished
	u.Lock()
	defer u.Unlock()
	if folder, err = filepath.Abs(folder); err != nil {
		return "", err
	}
	for _, place := range listFolders() {
		if u.lock != nil {
			break
		}
		list := filepath.Join(place, rand.Text())
		lock := flock.New(list + lockEnding)
		if err = errors.Join(os.MkdirAll(place, 0o700), lock.Lock()); err == nil {
			u.list, u.lock, u.folders = list, lock, map[string]bool{}
		}
	}
	if err == nil && !u.folders[folder] {
		err = appendTo(u.list+listEnding, folder+"\x00")
		u.folders[folder] = err == nil
	}
	return filepath.Base(u.list), err
}

func appendTo(path, entry string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600) //nolint:gosec // The process's own list.
	if err != nil {
		return err
	}
	_, err = file.WriteString(entry)
	return errors.Join(err, file.Close())
}

// RemoveUnfinished removes what killed processes of this user were writing.
func RemoveUnfinished() {
	for _, place := range listFolders() {
		entries, _ := os.ReadDir(place) // There may be none.
		for _, entry := range entries {
			mark, isList := strings.CutSuffix(entry.Name(), listEnding)
			if !isList {
				continue
			}
			lock := flock.New(filepath.Join(place, mark+lockEnding))
			if free, _ := lock.TryLock(); free {
				endList(filepath.Join(place, mark), lock, removeParts(filepath.Join(place, mark)))
			}
		}
	}
}

func removeParts(list string) (done bool) {
	folders, err := os.ReadFile(list + listEnding) //nolint:gosec // A list of this user's.
	for folder := range strings.SplitSeq(string(folders), "\x00") {
		entries, _ := os.ReadDir(folder) // It may be gone.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), partPrefix+filepath.Base(list)+"-") {
				err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
			}
		}
	}
	return err == nil
}

// endList leaves a list that is not done to the next command.
func endList(list string, lock *flock.Flock, done bool) {
	if done {
		_ = os.Remove(list + listEnding)
	}
	if _ = lock.Close(); done {
		_ = os.Remove(list + lockEnding)
	}
}

// Finish is for the end of a process, which has renamed or removed all its files.
func Finish() {
	u := &unfinished
	u.Lock()
	defer u.Unlock()
	if u.lock != nil {
		endList(u.list, u.lock, true)
		u.lock = nil
	}
}
