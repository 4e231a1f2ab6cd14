package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"nanashi"

	"nanashi/internal/replace"
)

// pipeCommand is the process behind the Python package, which ships with it: the two change together.
// A request is a line of JSON, and so is its reply. The rows of a frame follow the request, and
// precede the reply. It ends with its input, and so with its parent.
type pipeCommand struct{}

type pipeRequest struct {
	Call    string
	Options pipeOptions
	Mapping string
	// Subject is an ID for a text, and a header for a frame.
	Subject string
	Text    string

	Columns []string
	Headers []string
	Rows    int
	// Plan is the result of an earlier call, for a frame that is a part of a larger one.
	Plan *nanashi.Plan
}

type pipeReply struct {
	Result any    `json:"result"`
	Notice string `json:"notice,omitempty"`
	Error  string `json:"error,omitempty"`
}

// The JSON library's own messages may quote the input.
var errPipeRequest = errors.New("an option has the wrong type, or the Python package and the program differ in version")

type pipe struct {
	lines   <-chan []byte
	out     *json.Encoder
	engines pipeEngines
}

func (pipeCommand) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Reading goes on during a call, so that the parent's end breaks that off.
	lines := make(chan []byte)
	go func() {
		defer stop()
		for in := bufio.NewReaderSize(os.Stdin, 64<<10); ; {
			line, err := in.ReadBytes('\n')
			if err != nil {
				return
			}
			lines <- line
		}
	}()
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	p := pipe{lines: lines, out: json.NewEncoder(out), engines: pipeEngines{}}
	for {
		line, err := p.nextLine(ctx)
		if err != nil {
			return nil //nolint:nilerr // The usual end.
		}
		reply, err := p.answer(ctx, line)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // Nobody waits for the reply.
		} else if err != nil {
			reply = pipeReply{Error: strings.TrimPrefix(err.Error(), "nanashi: ")}
		}
		if err := errors.Join(p.out.Encode(reply), out.Flush()); err != nil {
			return err
		}
	}
}

func (p pipe) nextLine(ctx context.Context) ([]byte, error) {
	select {
	case line := <-p.lines:
		return line, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p pipe) answer(ctx context.Context, line []byte) (reply pipeReply, err error) {
	var r pipeRequest
	malformed := json.Unmarshal(line, &r)
	nextRow := func() ([]byte, error) {
		if r.Rows <= 0 {
			return nil, io.EOF
		}
		r.Rows--
		return p.nextLine(ctx)
	}
	// The client writes all its rows before it reads, also those of a call that is refused.
	defer func() {
		for r.Rows > 0 && ctx.Err() == nil {
			_, _ = nextRow()
		}
	}()
	if malformed != nil {
		return reply, errPipeRequest
	}
	if r.Call == "reveal" {
		reply.Result, err = nanashi.Reveal(ctx, nanashi.MappingFile(r.Mapping), r.Subject, r.Text)
		return reply, err
	}
	prepared, err := p.engines.get(r.Options)
	if err != nil {
		return reply, err
	}
	engine := prepared.engine
	if r.Mapping != "" {
		engine = engine.WithMapping(nanashi.MappingFile(r.Mapping))
	}
	if prepared.standard == string(replace.Tokumei) && r.Call != "detect" {
		reply.Notice = tokumeiNotice
	}
	switch r.Call {
	case "anonymize":
		var results []nanashi.Result
		if results, err = engine.AnonymizeRecords(ctx, []nanashi.Record{{Subject: r.Subject, Text: r.Text}}); err == nil {
			reply.Result = results[0].Text
		}
	case "detect":
		reply.Result, err = pipeSpans(ctx, engine, r.Text)
	case "frame":
		err = anonymizeFrame(ctx, engine, r, nextRow, p.out)
	case "plan":
		reply.Result, err = planFrame(r, nextRow)
	default:
		err = fmt.Errorf("no such call: %w", errPipeRequest)
	}
	return reply, err
}

type pipeSpan struct {
	nanashi.Finding
	Protected bool `json:"protected"`
}

func pipeSpans(ctx context.Context, engine *nanashi.Engine, text string) ([]pipeSpan, error) {
	findings, err := engine.Detect(ctx, text)
	spans := make([]pipeSpan, len(findings))
	for i, f := range findings {
		spans[i] = pipeSpan{f, f.Label.IsProtected()}
	}
	return spans, err
}
