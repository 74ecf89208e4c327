// Package property runs generated commands on generated accounts, and judges each end by the simulators'
// ground truth alone: what is gone, what is left, what a survivor needs and which requests were sent.
//
// Each property runs on each cloud, in parallel. -rapid.checks counts the cases of one such pair, so this makes 26,000:
//
//	go test ./internal/property -timeout 1h -rapid.checks=1000 -rapid.seed=2
package property
