package judge

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
)

// external-dns makes an owner record's name from the first label of a record's name, and leaves the other labels alone.
// It puts the record's type and a dash before the label, and then a prefix before that or a suffix after it. If the affix
// has a place for the type, the type goes there instead. Older versions also wrote a name with no type. A word of the
// user's stands in for an asterisk. The zone shows none of these settings, so a name can often be read in several ways.

// recordTypes are the types that external-dns puts in names. TXT is one too, but far more often it is just an affix.
var recordTypes = []string{"a", "aaaa", "cname", "ns", "mx", "ptr", "srv", "naptr", "dname"}

// untypedRecords are the only types whose owner records can have a name with no type.
var untypedRecords = []string{"a", "cname", "alias"}

func canHaveOwnerRecord(r *inventory.Resource) bool {
	return IsPointer(r) || r.DNS != nil && slices.Contains(recordTypes, strings.ToLower(r.DNS.Type))
}

// These match words that nobody would give a host, so a name that has one is not just that of some record which is gone.
var (
	affixWord   = regexp.MustCompile(`^(_.*|txt|(e|ext|external)?dns|owner(ship)?|registry|heritage|prefix|suffix)$`)
	standInWord = regexp.MustCompile(`^_?(any|all|star|asterisk|wild(card)?)_?$`)
	// compoundStandIn matches a word that is built on one of the unmistakable ones, such as that of AKS's app routing.
	compoundStandIn = regexp.MustCompile(`^[^-.]*(asterisk|wildcard)[^-.]*$`)
)

// pairing is one way to read an owner record's name.
type pairing struct {
	// records share one name.
	records []*inventory.Resource
	affix   affix
	// typed says that the name gives the records' type.
	typed bool
	// standIn is the word that takes the place of their asterisk, if any.
	standIn string
	// evident says that the affix can hardly be a part of a host's name.
	evident bool
	// explained is how much of the owner record's name is the records'.
	explained int
}

// affix is a prefix or suffix without the type, and so is the same for all owner records of one installation.
type affix struct {
	words    string
	isSuffix bool
}

func (p pairing) name() string { return p.records[0].DNS.Name }

func (p pairing) isPlain() bool { return p.affix.words == "" && p.standIn == "" }

func (p pairing) hasEvidentLabel() bool {
	return p.standIn == "" || standInWord.MatchString(p.standIn) || compoundStandIn.MatchString(p.standIn)
}

// speaksForItself reports whether the name can hardly be read otherwise, whatever the installation's other names are.
func (p pairing) speaksForItself() bool { return p.evident && p.hasEvidentLabel() }

// branch is the names in a zone that differ only in their first label.
type branch struct {
	zone inventory.ID
	rest string
}

// labelIndex has the records by their branch and first label.
type labelIndex map[branch]map[string][]*inventory.Resource

func (index labelIndex) add(record *inventory.Resource) {
	label, rest, _ := strings.Cut(record.DNS.Name, ".")
	at := branch{record.Parent, rest}
	if index[at] == nil {
		index[at] = map[string][]*inventory.Resource{}
	}
	index[at][label] = append(index[at][label], record)
}

// pairings returns every way in which some settings could have given an owner record its name.
func (index labelIndex) pairings(ownerRecord *inventory.Resource) (found []pairing) {
	name := ownerRecord.DNS.Name
	for dot, c := range name {
		labels := index[branch{ownerRecord.Parent, name[dot+1:]}]
		if c != '.' || labels == nil {
			continue
		}
		head := name[:dot]
		for _, at := range labelPositions(head) {
			before, label, after := head[:at[0]], head[at[0]:at[1]], head[at[1]:]
			read := func(records []*inventory.Resource, standIn string) {
				if p, ok := readAffix(before, after, records); ok {
					p.standIn, p.explained = standIn, len(name)-len(before)-len(after)
					found = append(found, p)
				}
			}
			read(labels[label], "")
			isWord := label != "*" && !strings.ContainsFunc(label, isSeparator) && endsWord(before) && startsWord(after)
			isHost := labels[label] != nil && !standInWord.MatchString(label)
			if labels["*"] != nil && !isHost && (isWord || standInWord.MatchString(label)) {
				read(labels["*"], label)
			}
		}
	}
	return found
}

// labelPositions returns where a record's label can lie in the head of an owner record's name: last, or first but for the type.
func labelPositions(head string) (positions [][2]int) {
	for start := strings.LastIndex(head, ".") + 1; start < len(head); start++ {
		positions = append(positions, [2]int{start, len(head)})
	}
	starts := []int{0}
	if word, _, ok := strings.Cut(head, "-"); ok && slices.Contains(recordTypes, word) {
		starts = append(starts, len(word)+1)
	}
	for _, start := range starts {
		for end := start + 1; end < len(head) && head[end-1] != '.'; end++ {
			positions = append(positions, [2]int{start, end})
		}
	}
	return positions
}

// readAffix keeps those of the records whose type fits the text around their label.
func readAffix(before, after string, records []*inventory.Resource) (p pairing, ok bool) {
	for _, record := range records {
		if reading, fits := readAffixFor(strings.ToLower(record.DNS.Type), before, after); fits && (!p.typed || reading.typed) {
			if reading.typed == p.typed {
				reading.records = p.records
			}
			p = reading
			p.records = append(p.records, record)
		}
	}
	return p, len(p.records) > 0
}

func readAffixFor(recordType, before, after string) (p pairing, fits bool) {
	prefix, typeLeads := strings.CutSuffix(before, recordType+"-")
	if typeLeads && endsInOtherType(strings.TrimSuffix(before, "-"), recordType) || after != "" && prefix != "" {
		return p, false
	}
	var words []string
	p.typed = typeLeads
	for _, word := range strings.FieldsFunc(prefix+after, isSeparator) {
		rest, hasType := cutType(word, recordType)
		switch {
		case hasType && !p.typed:
			p.typed, word = true, rest
		case !typeLeads && namesAType(word):
			return p, false
		}
		words = append(words, word)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	p.affix = affix{strings.Join(words, " "), after != "" && len(words) > 0}

	// What matters is the word beside the label, since that is where a longer name of a record that is gone would go on.
	switch all := strings.FieldsFunc(prefix+after, isSeparator); {
	case len(all) == 0:
		p.evident = true
	case after != "":
		p.evident = isAffixWord(all[0], recordType) || affixWord.MatchString(strings.Join(all, ""))
	case typeLeads && (endsWord(prefix) || recordType != "a"):
		p.evident = !namesAType(all[0]) // or else it reads as well as the plain name of a record that is gone
	default:
		p.evident = isAffixWord(all[len(all)-1], recordType)
	}
	return p, p.typed || slices.Contains(untypedRecords, recordType)
}

func isSeparator(c rune) bool { return c == '-' || c == '.' }

func endsWord(text string) bool { return text == "" || isSeparator(rune(text[len(text)-1])) }

func startsWord(text string) bool { return text == "" || isSeparator(rune(text[0])) }

// cutType returns what is left of a word that is a type, or is a type and a usual affix run together.
func cutType(word, recordType string) (rest string, ok bool) {
	for _, cut := range []func(string, string) (string, bool){strings.CutPrefix, strings.CutSuffix} {
		if rest, ok := cut(word, recordType); ok && (rest == "" || affixWord.MatchString(rest)) {
			return rest, true
		}
	}
	return word, false
}

func isAffixWord(word, recordType string) bool {
	_, hasType := cutType(word, recordType)
	return hasType || affixWord.MatchString(word)
}

func namesAType(word string) bool {
	return !affixWord.MatchString(word) && slices.ContainsFunc(recordTypes, func(recordType string) bool { return isAffixWord(word, recordType) })
}

// endsInOtherType reports whether text ends in a longer type than the one that it seems to, as aaaa does in a.
func endsInOtherType(text, recordType string) bool {
	return slices.ContainsFunc(recordTypes, func(other string) bool { return len(other) > len(recordType) && strings.HasSuffix(text, other) })
}
