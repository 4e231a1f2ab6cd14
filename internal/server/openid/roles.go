package openid

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nanashi/internal/store"
)

// Roles say what the members of the provider's groups may do.
type Roles struct {
	Administrators []string                `toml:"administrators"`
	EveryProject   ProjectRoles            `toml:"every-project"`
	Projects       map[string]ProjectRoles `toml:"projects"`
}

// ProjectRoles list the groups that have each role.
type ProjectRoles struct {
	Reviewer []string `toml:"reviewer"`
	Manager  []string `toml:"manager"`
	Admin    []string `toml:"admin"`
}

// ParseRoles reads roles from TOML.
func ParseRoles(source []byte) (roles Roles, err error) {
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(source, []byte("\uFEFF")))).DisallowUnknownFields().Decode(&roles)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return roles, fmt.Errorf("line %d: the keys are administrators, and reviewer, manager and admin under [every-project] or [projects.NAME]", line)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return roles, fmt.Errorf("line %d: %w (groups are written as a list, such as ['a', 'b'])", line, err)
	}
	if err != nil {
		return roles, err
	}
	groups := slices.Concat(roles.Administrators, roles.EveryProject.groups())
	for _, project := range roles.Projects {
		groups = append(groups, project.groups()...)
	}
	if len(groups) == 0 || slices.Contains(groups, "") {
		return roles, errors.New("it must name at least one group, and no empty one")
	}
	return roles, nil
}

func (r ProjectRoles) groups() []string { return slices.Concat(r.Reviewer, r.Manager, r.Admin) }

var objectID = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// groupKey ignores letter case only in an ID. Two names that differ in it may be two groups.
func groupKey(group string) string {
	if objectID.MatchString(group) {
		return strings.ToLower(group)
	}
	return group
}

func (r Roles) grantsOf(groups []string) store.Grants {
	held := map[string]bool{}
	for _, group := range groups {
		held[groupKey(group)] = true
	}
	inAny := func(named []string) bool {
		return slices.ContainsFunc(named, func(group string) bool { return held[groupKey(group)] })
	}
	highest := func(project ProjectRoles) store.Role {
		switch {
		case inAny(project.Admin):
			return store.Admin
		case inAny(project.Manager):
			return store.Manager
		case inAny(project.Reviewer):
			return store.Reviewer
		}
		return ""
	}
	grants := store.Grants{Admin: inAny(r.Administrators), EveryProject: highest(r.EveryProject), Projects: map[string]store.Role{}}
	for name, project := range r.Projects {
		if role := highest(project); role != "" {
			grants.Projects[strings.TrimSpace(name)] = role
		}
	}
	return grants
}
