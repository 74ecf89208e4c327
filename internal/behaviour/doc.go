// Package behaviour holds the tests of what unmoor does alike on every cloud. Each runs on each
// layout, which is one way in which an installer builds a cluster. A new installer adds its layouts.
package behaviour
