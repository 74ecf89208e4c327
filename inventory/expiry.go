package inventory

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// ExpiryTag is the key of the tag that says when a cluster may go.
const ExpiryTag = "unmoor-expires"

// NeverExpires is the value that outlasts every date.
const NeverExpires = "never"

// Conventions are a team's own tags. They count beside the built-in ones.
type Conventions struct{ OwnerTags, ExpiryTags []string }

// Expiry is what tags say of when something may go.
type Expiry struct {
	Status ExpiryStatus
	// At is set if the status is Dated or Predates.
	At time.Time
	// Tag is the one that decides. Bearer is the resource that has it, and On names that.
	Tag    Tag
	Bearer ID
	On     string
	// Born is the creation time that the tag was read against.
	Born time.Time
}

// ExpiryStatus says whether an expiry has a time that counts. Among several tags, the greater status decides.
type ExpiryStatus uint8

// The statuses. Only what is Dated ever expires.
const (
	Untagged ExpiryStatus = iota
	Predates              // the time is before the cluster was made, so it was meant for another
	Dated
	Undatable // a lifetime, and nothing says when that began
	Forever
	Illegible
)

// Passed reports whether the time has come.
func (e Expiry) Passed(now time.Time) bool { return e.Status == Dated && !now.Before(e.At) }

// Time returns At if that counts, and otherwise zero.
func (e Expiry) Time() time.Time {
	if e.Status != Dated {
		return time.Time{}
	}
	return e.At
}

// Moment gives a time to the minute, in UTC. ParseExpiry can read it.
func Moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// Deadline is Moment for when something expires. It words midnight as the end of the day before, which is what a date means.
func Deadline(t time.Time) string {
	if t = t.UTC(); t.Truncate(24 * time.Hour).Equal(t) {
		return "the end of " + t.AddDate(0, 0, -1).Format(time.DateOnly) + " UTC"
	}
	return Moment(t)
}

// String words the expiry as a clause about the cluster.
func (e Expiry) String() string {
	tag := "the tag " + e.Tag.String() + " on " + e.On
	switch e.Status {
	case Dated:
		if strings.Contains(e.Tag.Value, e.At.Format(time.DateOnly)) { // name the day that the tag does
			return "it expires at " + Moment(e.At) + ", by " + tag
		}
		return "it expires at " + Deadline(e.At) + ", by " + tag
	case Predates:
		return tag + " gives a time before the cluster was made"
	case Undatable:
		return tag + " is a lifetime, and the cluster's age is unknown"
	case Forever:
		return tag + " says that it never expires"
	case Illegible:
		return tag + " is not a time, a date such as 2030-01-31, or a lifetime such as 7d"
	}
	return "it has no " + ExpiryTag + " tag"
}

func (e Expiry) outlasts(other Expiry) bool {
	return e.Status > other.Status || e.Status == other.Status && e.At.After(other.At)
}

var (
	// A time without a zone is in UTC. Each layout with seconds also takes their fractions.
	timeLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T1504",
	}
	isoLifetime = regexp.MustCompile(`^P(\d+W)?(\d+D)?(?:T(\d+H)?(\d+M)?(\d+S)?)?$`)
)

// ParseExpiry reads a tag's value. A date ends with its day in UTC, and a lifetime counts from created.
// Whatever could mean two things, such as 01/02/2030 or 1M, is Illegible.
func ParseExpiry(value string, created time.Time) Expiry {
	value = strings.TrimSpace(value)
	if strings.EqualFold(value, NeverExpires) || strings.EqualFold(value, "forever") {
		return Expiry{Status: Forever}
	}
	if lifetime, ok := parseLifetime(value); ok {
		if created.IsZero() {
			return Expiry{Status: Undatable}
		}
		return Expiry{Status: Dated, At: created.Add(lifetime).UTC()}
	}
	at, ok := parseTime(value)
	switch {
	case !ok:
		return Expiry{Status: Illegible}
	case at.Before(created):
		return Expiry{Status: Predates, At: at}
	}
	return Expiry{Status: Dated, At: at}
}

func parseLifetime(value string) (time.Duration, bool) {
	if parts := isoLifetime.FindStringSubmatch(value); parts != nil {
		value = strings.ToLower(strings.Join(parts[1:], ""))
	}
	lifetime, err := str2duration.ParseDuration(value)
	return lifetime, err == nil && lifetime > 0
}

func parseTime(value string) (time.Time, bool) {
	if _, date, marked := strings.Cut(value, ": delete@"); marked { // Cloud Custodian's mark
		value = date
	}
	value = strings.NewReplacer("/", "-", " ", "T").Replace(strings.TrimSuffix(strings.ToUpper(value), " UTC"))
	if day, err := time.Parse(time.DateOnly, value); err == nil {
		return day.AddDate(0, 0, 1), true
	}
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, value); err == nil {
			return at.UTC(), true
		}
	}
	return time.Time{}, false
}

func (c Conventions) isExpiry(tag Tag) bool {
	is := func(key string) bool { return strings.EqualFold(strings.TrimSpace(tag.Key), key) }
	return is(ExpiryTag) || slices.ContainsFunc(c.ExpiryTags, is)
}

// ExpiryOf returns the latest that the resources' tags say. Lifetimes count from created.
func (c Conventions) ExpiryOf(created time.Time, resources ...*Resource) (latest Expiry) {
	for _, r := range resources {
		for _, tag := range r.Tags {
			if tag = tag.split(); c.isExpiry(tag) {
				if e := ParseExpiry(tag.Value, created); e.outlasts(latest) {
					e.Tag, e.Bearer, e.On, e.Born = tag, r.ID, r.String(), created
					latest = e
				}
			}
		}
	}
	return latest
}
