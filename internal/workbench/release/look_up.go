package release

import (
	"cmp"
	"context"

	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
)

// mostListed is how many of a token's records an Origin lists.
const mostListed = 100

// An Origin is what a token of a release stands for. It is empty if the release has no such token.
type Origin struct {
	// Original is the ID as the first of its records has it.
	Original string `json:"original"`
	// Total counts the release's records that have the ID in a column, and Records lists the first of them.
	Total   int     `json:"total"`
	Records []int64 `json:"records" nullable:"false"`
}

// LookUp finds the value of an ID column by its token in a release, for the project's admin. A token
// depends only on its value and the key, so this works after changes that Repeat refuses. Erased records are not found.
func (s *Service) LookUp(ctx context.Context, actor store.Actor, projectID, id int64, key *replace.Key, token string) (Origin, error) {
	found, wanted := Origin{Records: []int64{}}, replace.TokenKey(token)
	err := s.goBack(ctx, actor, projectID, id, key, func(r repeater) error {
		table, err := project.ParseTable(r.kept.Recipe.Table)
		if err != nil {
			return err
		}
		if err := r.view.RecordLookUp(id); err != nil {
			return err
		}
		return r.view.Released(id, func(s store.Stored) error {
			for _, f := range s.Record.Fields {
				if !replace.TakesToken(f) {
					continue
				}
				if value, made := table.TokenOf(f, r.renderer); replace.TokenKey(made) == wanted {
					found.add(value, s.ID)
					break
				}
			}
			return r.err
		})
	})
	if err != nil {
		return Origin{}, err
	}
	return found, nil
}

func (o *Origin) add(value string, record int64) {
	o.Original = cmp.Or(o.Original, value)
	if o.Total++; o.Total <= mostListed {
		o.Records = append(o.Records, record)
	}
}
