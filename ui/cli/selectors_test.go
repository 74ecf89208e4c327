package cli_test

import (
	"slices"
	"testing"

	"unmoor/internal/sim/azuresim"
)

func TestAServicesBareNameKeepsAndProtectsItsAddress(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		service, keep, protect string
		exit                   int
	}{
		"kept":              {service: "shop/web", keep: "--keep shop/web"},
		"one of two, kept":  {service: "wiki/web,shop/web", keep: "--keep shop/web"},
		"protected":         {service: "shop/web", protect: "shop/web", exit: 3},
		"one of two, named": {service: "shop/web,wiki/web", protect: "name=wiki/web", exit: 3},
	} {
		t.Run(name, func(t *testing.T) {
			inShell(t, func(s *shell) {
				k := s.azure.AddKOps(azuresim.KOpsOptions{Name: "dev"})
				address := k.AddService(azuresim.ServiceOptions{Name: test.service}).PublicIP
				s.configFile = s.write("team.yaml", "protect: ["+test.protect+"]")
				s.run(test.exit, "delete dev --yes "+test.keep)
				if !slices.Contains(s.ids(), address) || slices.Contains(s.ids(), k.APIPublicIP) {
					t.Errorf("of the addresses, only the Service's should stay:\n%s", s.out)
				}
			})
		})
	}
}

func TestOnlyTakesAServiceWithItsSlashAndNothingThatAnotherUses(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: "dev"})
		web := k.AddService(azuresim.ServiceOptions{Name: "shop/web"})
		s.run(2, "delete dev --only shop* --yes")
		s.contains(s.err, "write 'name=shop*'")

		shared := s.azure.AddKOps(azuresim.KOpsOptions{Name: "shared"})
		both := shared.AddService(azuresim.ServiceOptions{Name: "shop/api,wiki/web"})
		for _, only := range []string{"shop/*", "name=shop/*"} {
			s.run(2, "delete shared --yes --only kind=scale-set --only", only)
		}
		// The nodes hold the load balancer, and that holds the address.
		s.run(0, "delete dev --yes --only kind=scale-set --only shop/web")
		if ids := s.ids(); slices.Contains(ids, web.PublicIP) || !slices.Contains(ids, both.PublicIP) || !slices.Contains(ids, k.APIPublicIP) {
			t.Errorf("of the addresses, only that of shop/web should go:\n%s", s.out)
		}
	})
}
