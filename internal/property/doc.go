// Package property tears down generated accounts, and judges each end by the simulators' ground
// truth alone: what is gone, what is left and which requests were sent.
//
// Each property runs on each cloud, in parallel. -rapid.checks counts the cases of one of those ten pairs, so this makes 10,000:
//
//	go test ./internal/property -timeout 1h -rapid.checks=1000 -rapid.seed=2
package property
