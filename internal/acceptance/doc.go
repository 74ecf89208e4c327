// Package acceptance holds one test for each cloud that creates a small cluster-shaped set of
// resources, takes it through the command line, and checks through the SDK what is left.
//
// Each runs against the simulator, unless its own variable names a real account to use:
//
//	UNMOOR_LIVE_AZURE_SUBSCRIPTION=ID go test ./internal/acceptance -run 'TestAzure$' -count 1 -v -timeout 1h
//	UNMOOR_LIVE_SCALEWAY_PROJECT=ID go test ./internal/acceptance -run 'TestScaleway$' -count 1 -v -timeout 1h
//
// UNMOOR_LIVE_AZURE_LOCATION and UNMOOR_LIVE_SCALEWAY_ZONE choose the place.
package acceptance
