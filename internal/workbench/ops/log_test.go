package ops

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"nanashi/internal/fault"
)

func TestLogHoldsCausesAndNoMessages(t *testing.T) {
	const secret = "Kirishima"
	_, notANumber := strconv.Atoi(secret)
	for want, err := range map[string]error{
		syscall.ENOSPC.Error(): &fs.PathError{Op: "write", Path: secret, Err: syscall.ENOSPC},
		"bad-file":             fmt.Errorf("%s: %w", secret, fault.New(fault.Invalid, "bad-file", secret)),
		"*errors.errorString":  notANumber,
		"*errors.joinError":    errors.Join(errors.New(secret)),
	} {
		var logged bytes.Buffer
		NewLog(&logged, true, slog.LevelInfo).With("earlier", err).Error("failed", "error", err)
		var line struct{ Error string }
		if json.Unmarshal(logged.Bytes(), &line) != nil || line.Error != want || strings.Contains(logged.String(), secret) {
			t.Errorf("want %s in %s", want, &logged)
		}
	}
}
