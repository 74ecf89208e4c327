// Package azure maps Azure Resource Manager onto the inventory's types. It signs in, reads costs, and wires
// together the packages below it, each of which uses only those after it: change, scan, read, owner, model, arm.
//
// Every ARM type is listed, read, written and deleted the same way, so all kinds share one client, and with it one token.
package azure

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/transport"
)

const (
	subscriptionsAPI = "2022-12-01"
	otherTenants     = "to use another tenant, set AZURE_TENANT_ID"
)

// Options configures a Source.
type Options struct {
	Transport transport.Options
	// Credential, if set, replaces DefaultAzureCredential, and no variable is read.
	Credential azcore.TokenCredential
}

// Source signs in to Azure.
type Source struct {
	options       Options
	book          *owner.Rulebook
	client        func() (*rest.Client, error)
	subscriptions inventory.SharedReads[[]armsubscriptions.Subscription]

	mu     sync.Mutex
	clouds map[string]*cloud
	// tenants has, by tenant, the subscriptions by their paths. Nothing changes those of one tenant once they are in.
	tenants map[string]map[inventory.ID]inventory.Account
}

// NewSource returns a Source. It signs in when it is first used.
func NewSource(options Options) *Source {
	return &Source{
		options: options, book: owner.NewRulebook(), clouds: map[string]*cloud{}, tenants: map[string]map[inventory.ID]inventory.Account{},
		client: sync.OnceValues(func() (*rest.Client, error) {
			return rest.NewClient(rest.Options{Transport: options.Transport, Credential: options.Credential, Standalone: func(armType string) bool { return model.KindOfType(armType) != nil }})
		}),
	}
}

// Provider implements inventory.Source.
func (*Source) Provider() inventory.Provider { return inventory.Azure }

// Kinds implements inventory.Source.
func (*Source) Kinds() []*inventory.Kind {
	kinds := []*inventory.Kind{&model.OtherKind.Kind}
	for _, r := range model.Kinds {
		kinds = append(kinds, &r.Kind)
	}
	return kinds
}

// Installers implements inventory.Source.
func (s *Source) Installers() (all []inventory.Installer) {
	for _, in := range s.book.Installers {
		all = append(all, in.Installer)
	}
	return all
}

// Named implements inventory.Source.
func (*Source) Named(scope inventory.Scope) bool { return len(scope.Subscriptions) > 0 }

// Open implements inventory.Source.
func (s *Source) Open(ctx context.Context, scope inventory.Scope) ([]inventory.Cloud, error) {
	all, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	wanted := scope.Subscriptions
	if len(wanted) == 0 {
		wanted = []string{scope.Account}
	}
	if wanted[0] == "" && s.options.Credential == nil {
		wanted = []string{os.Getenv("AZURE_SUBSCRIPTION_ID")}
	}
	var clouds []inventory.Cloud
	for _, name := range wanted {
		named, err := s.open(all, name)
		if err != nil {
			return nil, err
		}
		clouds = append(clouds, lists.Filter(named, func(c inventory.Cloud) bool { return !slices.Contains(clouds, c) })...)
	}
	return clouds, nil
}

// open returns the subscription of a name or an ID or, without one, every enabled one.
func (s *Source) open(all []armsubscriptions.Subscription, wanted string) (clouds []inventory.Cloud, _ error) {
	for _, sub := range all {
		named := strings.EqualFold(optional.Value(sub.SubscriptionID), wanted) || strings.EqualFold(optional.Value(sub.DisplayName), wanted)
		if wanted == "" && enabled(sub) || wanted != "" && named {
			clouds = append(clouds, s.cloud(sub, all...))
		}
	}
	switch {
	case len(all) == 0 || len(clouds) == 0 && wanted == "":
		return nil, &inventory.Error{Message: "these credentials can see no enabled subscription", Advice: "give them a role in one; " + otherTenants}
	case len(clouds) == 0:
		return nil, inventory.Usage(fmt.Sprintf("there is no subscription %q", wanted), "these credentials can see: "+labels(all)+"; "+otherTenants)
	case len(clouds) > 1 && wanted != "":
		return nil, inventory.Usage(fmt.Sprintf("%d subscriptions are named %q", len(clouds), wanted), "pass the ID of one: "+labels(all))
	}
	return clouds, nil
}

// Choices implements inventory.Source.
func (s *Source) Choices(ctx context.Context, _ inventory.Scope) ([]inventory.Choice, error) {
	all, err := s.list(ctx)
	var choices []inventory.Choice
	for _, sub := range all {
		if enabled(sub) {
			scope := inventory.Scope{Provider: inventory.Azure, Subscriptions: []string{optional.Value(sub.SubscriptionID)}}
			choices = append(choices, inventory.Choice{Label: account(sub).String(), Scope: scope})
		}
	}
	return choices, err
}

func (s *Source) list(ctx context.Context) ([]armsubscriptions.Subscription, error) {
	c, err := s.client()
	if err != nil {
		return nil, err
	}
	all, _, err := s.subscriptions.Get(ctx, "", time.Now().Add(-time.Minute), func(ctx context.Context) ([]armsubscriptions.Subscription, error) {
		all, _, err := rest.List[armsubscriptions.Subscription](ctx, c, c.URL("/subscriptions", subscriptionsAPI, nil))
		return slices.DeleteFunc(all, func(sub armsubscriptions.Subscription) bool { return sub.SubscriptionID == nil }), err
	})
	return all, err
}

func (s *Source) cloud(sub armsubscriptions.Subscription, all ...armsubscriptions.Subscription) *cloud {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := *sub.SubscriptionID
	if s.clouds[id] == nil {
		c, _ := s.client() // it has already listed sub
		s.clouds[id] = newCloud(c, s.book, account(sub), s.tenant(optional.Value(sub.TenantID), all))
	}
	return s.clouds[id]
}

// tenant leaves out the subscriptions that other tenants have delegated. The caller holds mu.
func (s *Source) tenant(id string, all []armsubscriptions.Subscription) map[inventory.ID]inventory.Account {
	if s.tenants[id] == nil {
		s.tenants[id] = map[inventory.ID]inventory.Account{}
		for _, sub := range all {
			if optional.Value(sub.TenantID) == id {
				s.tenants[id][arm.ID("/subscriptions/"+*sub.SubscriptionID)] = account(sub)
			}
		}
	}
	return s.tenants[id]
}

func account(sub armsubscriptions.Subscription) inventory.Account {
	return inventory.Account{Provider: inventory.Azure, ID: optional.Value(sub.SubscriptionID), Name: optional.Value(sub.DisplayName)}
}

func enabled(sub armsubscriptions.Subscription) bool {
	state := optional.Value(sub.State)
	return state != armsubscriptions.SubscriptionStateDisabled && state != armsubscriptions.SubscriptionStateDeleted
}

func labels(all []armsubscriptions.Subscription) string {
	const most = 10
	var names []string
	for _, sub := range all[:min(len(all), most)] {
		names = append(names, optional.Value(sub.DisplayName)+" ("+optional.Value(sub.SubscriptionID)+")")
	}
	if len(all) > most {
		names = append(names, fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(names, ", ")
}
