// Package bench holds the benchmarks of whole commands. They run on the real clock against the
// simulators, in one process, so the simulators' own work counts against unmoor.
// Its tests run some of the same commands on a simulated clock, and bound their requests.
package bench
