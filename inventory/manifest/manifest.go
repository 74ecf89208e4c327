// Package manifest reads what a kOps or Cluster API manifest says about a cluster:
// its name, its account, and what the user brought.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"unmoor/internal/textfile"
	"unmoor/inventory"
)

const maxBytes = 16 << 20

// Manifest is one cluster as its manifest declares it.
type Manifest struct {
	// Cluster has an account ID and a group only where the manifest gives them.
	Cluster  inventory.Cluster
	Declared inventory.Declared
}

// Read returns the cluster called name, or the only one if name is empty.
func Read(r io.Reader, name string) (Manifest, error) {
	text, err := textfile.Read(r, maxBytes)
	if err != nil {
		return Manifest{}, err
	}
	objects, err := parse(text)
	if err != nil {
		return Manifest{}, err
	}
	var found []Manifest
	var kinds, names []string
	for _, o := range objects {
		read := readers[[2]string{o.group(), o.Kind}]
		if read == nil {
			kinds = append(kinds, o.Kind)
			continue
		}
		m, err := read(o, objects)
		if err == nil {
			err = m.check()
		}
		if err != nil {
			return Manifest{}, fmt.Errorf("%s %s: %w", o.Kind, o.Metadata.Name, oneLine(err))
		}
		if names = append(names, m.Cluster.FullName()); name == "" || name == m.Cluster.Name || name == m.Cluster.FullName() {
			found = append(found, m)
		}
	}

	switch slices.Sort(kinds); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Manifest{}, fmt.Errorf("it declares several clusters (%s); name one", strings.Join(names, ", "))
	case len(names) > 0:
		return Manifest{}, fmt.Errorf("it declares %s, not %s", strings.Join(names, ", "), name)
	case len(kinds) == 0:
		return Manifest{}, errors.New("it is empty")
	}
	return Manifest{}, fmt.Errorf("it has no kOps Cluster, AzureCluster or ScalewayCluster, only: %s", strings.Join(slices.Compact(kinds), ", "))
}

var readers = map[[2]string]func(object, []object) (Manifest, error){
	{"kops.k8s.io", "Cluster"}:               readKops,
	{"kops", "Cluster"}:                      readKops,
	{infrastructureGroup, "AzureCluster"}:    readAzureCluster,
	{infrastructureGroup, "ScalewayCluster"}: readScalewayCluster,
}

func (m *Manifest) declare(kind, name string) {
	if name = strings.TrimSpace(name); name != "" {
		m.Declared = append(m.Declared, inventory.Declaration{Kind: kind, Name: name})
	}
}

// check refuses a template: a name that matches nothing would silently protect nothing.
func (m Manifest) check() error {
	if m.Cluster.Name == "" {
		return errors.New("it has no metadata.name")
	}
	values := []string{m.Cluster.FullName(), m.Cluster.Account.ID, m.Cluster.Group}
	for _, declared := range m.Declared {
		values = append(values, declared.Name)
	}
	for _, value := range values {
		if strings.Contains(value, "${") || strings.Contains(value, "{{") {
			return fmt.Errorf("%s is a template variable; fill it in first", value)
		}
	}
	return nil
}
