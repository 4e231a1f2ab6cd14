package mail

import (
	"cmp"
	"strings"

	"nanashi/internal/record"
)

// addressToken is a quoted string, a comment, an address in brackets, a separator, or a word.
var (
	addressToken = lazily(`"(?:\\.|[^"\\])*"|\((?:\\.|\([^()]*\)|[^()\\])*\)|<[^<>]*>|[,:;]|(?:` + encodedWordPattern + `|[^\s"(<,:;])+|\s+|.`)
	quotedPair   = lazily(`\\(.)`)
)

// A sender is what has been read of one entry of an address list.
type sender struct {
	words, comments []string
	address         string
}

// mailboxes reads an address list however it is written: all of it becomes names and addresses.
// net/mail would refuse the addresses of Japanese mobile phones, and forget the names of groups.
func (p *parser) mailboxes(caption, value string) (list []mailbox, err error) {
	var entry sender
	inGroup := false
	flush := func() {
		box, failed := p.mailbox(caption, entry)
		if entry, err = (sender{}), cmp.Or(err, failed); box.Name == nil && box.Address == nil {
			return
		} else if inGroup {
			list[len(list)-1].Members = append(list[len(list)-1].Members, box)
		} else {
			list = append(list, box)
		}
	}
	hasAddress := false
	for _, token := range addressToken().FindAllString(value, -1) {
		inside := token[min(1, len(token)-1) : len(token)-1]
		switch first := token[0]; {
		case first == ':' && !inGroup && !hasAddress:
			name, failed := p.displayName(caption, strings.Join(entry.words, ""))
			list, entry, inGroup, err = append(list, mailbox{Name: name, IsGroup: true}), sender{}, true, cmp.Or(err, failed)
		case first == ';', first == ',' && hasAddress: // Any other comma is that of "Doe, Jane".
			flush()
			hasAddress, inGroup = false, inGroup && first == ','
		case first == '(' && len(token) > 1:
			entry.comments = append(entry.comments, quotedPair().ReplaceAllString(inside, "$1"))
		case first == '"' && len(token) > 1:
			entry.words = append(entry.words, quotedPair().ReplaceAllString(inside, "$1"))
		case first == '<' && len(token) > 1:
			if entry.address != "" {
				flush()
			}
			entry.address, hasAddress = strings.ReplaceAll(strings.TrimSpace(inside), `"`, ""), true
		default:
			entry.words, hasAddress = append(entry.words, token), hasAddress || strings.Contains(token, "@")
		}
	}
	flush()
	return list, err
}

func (p *parser) mailbox(caption string, entry sender) (box mailbox, err error) {
	name, address := strings.Trim(strings.Join(entry.words, ""), " \t,"), entry.address
	if at := strings.LastIndexByte(name, '@'); address == "" && at >= 0 {
		start := strings.LastIndexAny(name[:at], " \t") + 1
		name, address = name[:start], name[start:]
	}
	if last := len(entry.comments) - 1; last >= 0 && strings.HasSuffix(address, ownDomain) {
		address, entry.comments = entry.comments[last], entry.comments[:last] // See writtenAddress.
	}
	if name = strings.TrimSpace(name); name == "" && len(entry.comments) > 0 {
		name, entry.comments = entry.comments[0], entry.comments[1:]
	}
	if len(entry.comments) > 0 {
		name += " (" + strings.Join(entry.comments, ") (") + ")"
	}
	if box.Name, err = p.displayName(caption, name); err != nil {
		return box, err
	}
	if address, err = p.headerText(address); address != "" {
		box.Address = phrase{p.addAs(record.Email, "", caption+" address", address)}
	}
	return box, err
}

var (
	// nameBreak sets a name apart from its title, its reading or its department, so that it is known alone.
	nameBreak   = lazily(`(?:^'|'$|[\s　]*(?:[()（）【】/／|<>]|(?:様|さま|さん|先生|殿|御中)$)[\s　]*)+`)
	undisclosed = lazily(`^(?i)undisclosed[ -]recipients?$`)
)

func (p *parser) displayName(caption, encoded string) (name phrase, err error) {
	written, err := p.headerText(encoded)
	if written = strings.TrimSpace(written); undisclosed().MatchString(written) {
		return phrase{{Fixed: "undisclosed-recipients"}}, nil
	}
	read := 0
	for _, m := range append(nameBreak().FindAllStringIndex(written, -1), []int{len(written), len(written)}) {
		if part := written[read:m[0]]; strings.Contains(part, "@") {
			name = append(name, p.addAs(record.Email, "", caption+" address", part))
		} else if part != "" {
			name = append(name, p.addAs(record.Name, "", caption, part))
		}
		if read = m[1]; m[0] < m[1] {
			name = append(name, piece{Fixed: written[m[0]:m[1]]})
		}
	}
	return name, err
}
