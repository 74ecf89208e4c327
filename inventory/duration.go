package inventory

import (
	"regexp"
	"time"
)

var zeroUnits = regexp.MustCompile(`([hm])(?:0[ms])+`)

// Duration words a length of time without the units that are zero, such as "4m" or "1h30s".
func Duration(d time.Duration) string { return zeroUnits.ReplaceAllString(d.String(), "$1") }
