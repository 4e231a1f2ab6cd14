package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
)

type eraseCommand struct {
	projectFlags
	Subjects []string `arg:"" optional:"" name:"id" help:"Patient or customer IDs, as the files give them."`
	Record   []int64  `placeholder:"NUMBER" help:"A record, with all the others of its subject. May be repeated."`
	All      bool     `help:"Erase the whole project."`
	Yes      bool     `help:"Really erase. Without it, the command only says what it would do."`
}

var errNotErased = errors.New("nothing was erased: add --yes to do it, which cannot be undone")

func (c eraseCommand) Run(ctx context.Context, st *store.Store, p store.Project, service *release.Service) error {
	if named := len(c.Subjects)+len(c.Record) > 0; named == c.All {
		return errors.New("name subjects by ID or --record, or else pass --all")
	}
	if c.All && c.Project == "" {
		return errors.New("--all needs --project NAME")
	}
	if c.All {
		return c.eraseProject(ctx, st, p)
	}
	done, err := service.Erase(ctx, store.Local, p.ID, store.ErasureRequest{Subjects: c.Subjects, Records: c.Record, DryRun: !c.Yes})
	if err != nil {
		return err
	}
	printPeople(done)
	verb := map[bool]string{true: "erased", false: "would erase"}[c.Yes]
	fmt.Fprintf(os.Stderr, "%s %s with %s, %d of them reviewed\n", verb, count(done.Subjects, "subject"), count(done.Records, "record"), done.Reviewed)
	if len(done.Releases) > 0 {
		fmt.Fprintf(os.Stderr, "files that have left are not reached: these releases hold some of the records: %s\n", listNumbers(done.Releases))
	}
	var unknown error
	if len(done.Unknown) > 0 {
		unknown = fmt.Errorf("the project has no subject for the IDs in these places of the list: %s", listNumbers(done.Unknown))
	}
	if done.Records == 0 {
		return unknown
	}
	if printErasure(done, c.Yes); !c.Yes {
		return errors.Join(unknown, errNotErased)
	}
	return errors.Join(unknown, checkScrubbed(done.Scrubbed))
}

func (c eraseCommand) eraseProject(ctx context.Context, st *store.Store, p store.Project) error {
	var records int
	for _, n := range p.Counts {
		records += n
	}
	if !c.Yes {
		fmt.Fprintf(os.Stderr, "would erase the project with %s\n", count(records, "record"))
		return errNotErased
	}
	scrubbed, err := st.EraseProject(ctx, store.Local, p.ID, p.Name)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "erased the project with %s\n", count(records, "record"))
	return checkScrubbed(scrubbed)
}

// printPeople shows who goes. It is record text, and so not for the log that standard error may be.
func printPeople(e store.Erasure) {
	for _, person := range e.People {
		fmt.Printf("%q\t%q\t%s, the first in %q\n", person.ID, strings.Join(person.Names, " / "), count(person.Records, "record"), person.File)
	}
	for _, r := range e.Unfiled.First {
		fmt.Printf("record %d in %q names no subject, and is theirs\n", r.Record, r.File)
	}
}

func printErasure(e store.Erasure, done bool) {
	verb := map[bool]string{true: "removed", false: "would remove"}[done]
	if e.Terms > 0 {
		fmt.Fprintf(os.Stderr, "%s %s from dictionaries, lists and tables\n", verb, count(e.Terms, "string"))
	}
	if e.Uploads > 0 {
		fmt.Fprintf(os.Stderr, "%s %s waiting to be imported, which may hold them too\n", verb, count(e.Uploads, "file"))
	}
	if done {
		printDestroyed(e.Models)
	} else if e.Models > 0 {
		fmt.Fprintf(os.Stderr, "would destroy %s\n", count(e.Models, "trained model"))
	}
	if e.Mentions.Count > 0 {
		var numbers []int64
		for _, r := range e.Mentions.First {
			numbers = append(numbers, r.Record)
		}
		fmt.Fprintf(os.Stderr, "their name or ID also stands in %s, left in place: %s\n", count(e.Mentions.Count, "other record"), listNumbers(numbers))
	}
}

func printDestroyed(models int) {
	if models > 0 {
		fmt.Fprintf(os.Stderr, "destroyed %s; the server, or model train, makes a new one\n", count(models, "trained model"))
	}
}

func checkScrubbed(scrubbed bool) error {
	if scrubbed {
		return nil
	}
	return errors.New("a long read, such as an export, keeps a copy in the database's log: it goes within a minute of that read's end")
}

func listNumbers[T int | int64](numbers []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}
