package inventory_test

import (
	"testing"
	"time"

	"unmoor/inventory"
)

func TestADurationHasNoUnitThatIsZero(t *testing.T) {
	for _, want := range []string{"0s", "500ms", "10s", "4m", "10m", "1m20s", "1h", "1h30s", "10h10m", "1m0.5s"} {
		if d, _ := time.ParseDuration(want); inventory.Duration(d) != want {
			t.Errorf("%s reads %s", want, inventory.Duration(d))
		}
	}
}

func TestAnExpiryNamesTheDayThatItsTagDoes(t *testing.T) {
	for value, want := range map[string]string{
		"2027-01-09": "the end of 2027-01-09 UTC", "2027/01/09": "the end of 2027-01-09 UTC",
		"2027-01-10T00:00:00Z": "2027-01-10 00:00 UTC", "2027-01-09T10:30Z": "2027-01-09 10:30 UTC",
	} {
		e := inventory.ParseExpiry(value, time.Time{})
		e.Tag, e.On = inventory.Tag{Key: "k", Value: value}, "it"
		if want = "it expires at " + want + ", by the tag k=" + value + " on it"; e.String() != want {
			t.Errorf("got %q, want %q", e, want)
		}
	}
}
