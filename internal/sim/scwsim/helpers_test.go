package scwsim_test

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/scaleway/scaleway-sdk-go/api/block/v1"
	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

// bench is a cloud with the real SDK clients before it.
type bench struct {
	*testing.T
	cloud    *scwsim.Cloud
	client   *scw.Client
	instance *instance.API
	block    *block.API
	lb       *lb.ZonedAPI
	dns      *domain.API
}

func run(t *testing.T, opts scwsim.Options, test func(bench)) {
	synctest.Test(t, func(t *testing.T) {
		cloud := scwsim.New(opts)
		client := must(scw.NewClient(
			scw.WithAuth(scwsim.AccessKey, scwsim.SecretKey),
			scw.WithDefaultProjectID(scwsim.ProjectID),
			scw.WithDefaultZone(scwsim.DefaultZone),
			scw.WithDefaultRegion(scw.RegionFrPar),
			scw.WithHTTPClient(&http.Client{Transport: sim.Transport{Handler: cloud}}),
		))
		test(bench{t, cloud, client, instance.NewAPI(client), block.NewAPI(client), lb.NewZonedAPI(client), domain.NewAPI(client)})
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func (b bench) succeeds(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func errorAs[E error](b bench, err error) E {
	b.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		b.Fatalf("got error %v, want a %T", err, typed)
	}
	return typed
}

func wantError[E error](b bench, err error) {
	b.Helper()
	_ = errorAs[E](b, err)
}

func equal[T comparable](b bench, got, want T) {
	b.Helper()
	if got != want {
		b.Fatalf("got %v, want %v", got, want)
	}
}

func (b bench) terminate(id string) error {
	return errOf(b.instance.ServerAction(&instance.ServerActionRequest{ServerID: id, Action: instance.ServerActionTerminate}))
}

func (b bench) servers(req instance.ListServersRequest) []*instance.Server {
	return must(b.instance.ListServers(&req, scw.WithAllPages())).Servers
}
