package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"nanashi/internal/format/output"
	"nanashi/internal/replace"
)

// keyFlags are shared by the commands that can link their output to that of other runs.
type keyFlags struct {
	Key string `env:"NANASHI_KEY" placeholder:"FILE" help:"A key file, made by key new. Runs with the same key give the same tokens and date offsets."`
}

// loadKey returns the zero value without --key. A value that names no file is not repeated: it may be the key itself.
func loadKey[Key any](f keyFlags, read func(io.Reader) (Key, error)) (key Key, err error) {
	if f.Key == "" {
		return key, nil
	}
	key, err = parseFile(f.Key, read)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return key, fmt.Errorf("--key and NANASHI_KEY name a key file, and this one cannot be read: %w", unread.Err)
	} else if err != nil {
		return key, fmt.Errorf("--key: %w", err)
	}
	return key, nil
}

// checkKeyOutside refuses an output folder that holds the key, which would be handed over with it.
func (f keyFlags) checkKeyOutside(folder string) error {
	if info, err := os.Stat(folder); f.Key != "" && err == nil && info.IsDir() && output.IsWithin(folder, f.Key) {
		return errors.New("the key file lies in the output folder: keep it apart from the output")
	}
	return nil
}

type keyCommand struct {
	New keyNewCommand `cmd:"" help:"Write a new key file, and print its fingerprint."`
}

type keyNewCommand struct {
	File string `arg:"" help:"Where to write the key. An existing file is never overwritten."`
}

func (c keyNewCommand) Run() error {
	content := replace.NewKeyFile()
	key, err := replace.ParseKey(content)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a key is never written over a file: choose another name", c.File)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.File))
	}
	_, err = fmt.Printf("Wrote %s, with the fingerprint %s. Keep it secret, and apart from the output.\n", c.File, key.Fingerprint())
	return err
}
